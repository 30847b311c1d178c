package ml

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// GaussianProcess is Gaussian process regression with the Matérn 5/2 kernel (Rasmussen and Williams, 2006, algorithm
// 2.1).
type GaussianProcess struct {
	points       [][]float64
	mean, stdDev float64
	lengthScale  float64
	cholesky     mat.Cholesky
	weights      mat.VecDense
}

// NewGaussianProcess fits values at points, which should lie in the unit cube. It chooses the length scale and the
// noise variance by grid search on the marginal likelihood.
func NewGaussianProcess(points [][]float64, values []float64) (best *GaussianProcess) {
	mean, stdDev := computeMeanStdDev(values)
	if !(stdDev > 0) {
		stdDev = 1
	}
	n, maxLikelihood := len(points), math.Inf(-1)
	y := mat.NewVecDense(n, nil)
	for i, value := range values {
		y.SetVec(i, (value-mean)/stdDev)
	}
	for _, length := range []float64{0.25, 0.5, 1, 2} {
		for _, noise := range []float64{1e-4, 0.02, 0.2} {
			covariance := mat.NewSymDense(n, nil)
			p := &GaussianProcess{points: points, mean: mean, stdDev: stdDev, lengthScale: length}
			for i, a := range points {
				for j, b := range points[:i] {
					covariance.SetSym(i, j, p.evaluateKernel(a, b))
				}
				covariance.SetSym(i, i, 1+noise)
			}
			if !p.cholesky.Factorize(covariance) || p.cholesky.SolveVecTo(&p.weights, y) != nil {
				continue
			}
			if likelihood := -mat.Dot(y, &p.weights) - p.cholesky.LogDet(); likelihood > maxLikelihood {
				best, maxLikelihood = p, likelihood
			}
		}
	}
	return best
}

func (p *GaussianProcess) evaluateKernel(a, b []float64) float64 {
	r := math.Sqrt(5*computeSquaredDistance(a, b)) / p.lengthScale
	return (1 + r + r*r/3) * math.Exp(-r)
}

// Predict returns the mean and standard deviation of the value at x.
func (p *GaussianProcess) Predict(x []float64) (mean, deviation float64) {
	k := mat.NewVecDense(len(p.points), nil)
	for i, point := range p.points {
		k.SetVec(i, p.evaluateKernel(x, point))
	}
	var solved mat.VecDense
	_ = p.cholesky.SolveVecTo(&solved, k) // NewGaussianProcess has checked the condition number
	return p.mean + p.stdDev*mat.Dot(k, &p.weights), p.stdDev * math.Sqrt(max(1e-12, 1-mat.Dot(k, &solved)))
}

// ComputeExpectedImprovement returns the expectation of max(0, value at x - incumbent).
func (p *GaussianProcess) ComputeExpectedImprovement(x []float64, incumbent float64) float64 {
	const logSqrt2Pi = 0.91893853320467274178032973640561763986139747363778
	mean, deviation := p.Predict(x)
	z := (mean - incumbent) / deviation
	cdf, density := 0.5*math.Erfc(-z/math.Sqrt2), math.Exp(-logSqrt2Pi-z*z/2) // of the standard normal distribution
	return deviation * (z*cdf + density)
}
