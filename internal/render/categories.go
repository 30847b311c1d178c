package render

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// newCategoryFigure returns a figure with a row for each name, the first at the top.
func newCategoryFigure(name, caption, valueLabel string, names []string) Figure {
	f := newFigure(name, caption, Axis{Label: valueLabel}, Axis{})
	var ticks plot.ConstantTicks
	for i, name := range names {
		label := shortenLabel(name, maxNameLength)
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: label})
		f.width = max(f.width, 280+f.plot.Y.Tick.Label.Width(label))
	}
	f.plot.Y.Tick.Marker, f.plot.Y.Min, f.plot.Y.Max = ticks, 0.4-float64(len(names)), 0.6
	f.height = max(120, vg.Length(50+15*len(names)))
	return f
}

// NewBarChart returns a figure with a bar for each name whose value is not NaN.
func NewBarChart(name, caption, valueLabel string, names []string, values []float64) Figure {
	f := newCategoryFigure(name, caption, valueLabel, names)
	for i, value := range values {
		if bar, err := plotter.NewBarChart(plotter.Values{value}, 9); err == nil {
			bar.Horizontal, bar.XMin, bar.Color, bar.LineStyle.Width = true, -float64(i), getColor(0), 0
			f.plot.Add(bar)
		}
	}
	return f
}

// NewBoxPlot returns a figure with a box for each name that has values.
func NewBoxPlot(name, caption, valueLabel string, names []string, values [][]float64) Figure {
	f := newCategoryFigure(name, caption, valueLabel, names)
	for i, sample := range values {
		if box, err := plotter.NewBoxPlot(9, -float64(i), plotter.Values(sample)); err == nil {
			box.Horizontal, box.FillColor = true, getColor(5)
			f.plot.Add(box)
		}
	}
	return f
}

// NewHeatmap returns a figure with a cell for each name and column, shaded by its value in shares, from 0 to 1.
func NewHeatmap(name, caption, columnLabel string, names []string, shares [][]float64) Figure {
	f := newCategoryFigure(name, caption, columnLabel, names)
	for i, row := range shares {
		for j, share := range row {
			x, y := float64(j), -float64(i)
			corners := plotter.XYs{
				{X: x - 0.5, Y: y - 0.5}, {X: x + 0.5, Y: y - 0.5}, {X: x + 0.5, Y: y + 0.5}, {X: x - 0.5, Y: y + 0.5},
			}
			cell, _ := plotter.NewPolygon(corners) // fails only for non-finite coordinates
			cell.Color, cell.Width = color.NRGBA{0, 0x72, 0xb2, uint8(255 * math.Sqrt(share))}, 0
			if share > 0 {
				f.plot.Add(cell)
			}
		}
	}
	return f
}

// LabelColumns replaces the column indices of a heatmap by names.
func (f *Figure) LabelColumns(names []string) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shortenLabel(name, maxAxisLabelLength)})
	}
	f.plot.X.Tick.Marker = ticks
}
