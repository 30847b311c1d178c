package render

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Figure is a plot with its caption. Name is the base name of its SVG file.
type Figure struct {
	Name, Caption string

	plot          *plot.Plot
	legend        *plot.Legend
	width, height vg.Length
	err           error
}

// Series is a named sequence of points.
type Series struct {
	Name   string
	Points plotter.XYs
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.Points = append(s.Points, plotter.XY{X: x, Y: y}) }

// Axis is a label and a scale. If Max is 0 the range is that of the data.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64
}

func newFigure(name, caption string, x, y Axis) Figure {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = shortenLabel(x.Label, maxAxisLabelLength), shortenLabel(y.Label, maxAxisLabelLength)
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(getLinearTicks), plot.TickerFunc(getLinearTicks)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)
	return Figure{Name: name, Caption: QuoteUnprintable(caption), plot: p, width: 380, height: 270}
}

// The maximum lengths of labels, in characters. A figure is enlarged to fit its legend and category names.
const (
	maxAxisLabelLength = 34
	maxNameLength      = 80
)

// shortenLabel replaces the middle of a name that exceeds maxLength characters with an ellipsis.
func shortenLabel(name string, maxLength int) string {
	if runes := []rune(QuoteUnprintable(name)); len(runes) > maxLength {
		return string(runes[:maxLength/2-1]) + "…" + string(runes[len(runes)-maxLength/2:])
	}
	return QuoteUnprintable(name)
}

// applyAxes sets the ranges and scales. Call it after adding the data, since adding data widens the ranges.
func (f *Figure) applyAxes(x, y Axis) {
	for axis, a := range map[*plot.Axis]Axis{&f.plot.X: x, &f.plot.Y: y} {
		if a.Max != 0 {
			axis.Min, axis.Max = a.Min, a.Max
		}
		if a.Log {
			if !(axis.Min > 0 && axis.Min < axis.Max) {
				axis.Min, axis.Max = 0.1, 10
			}
			axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(getLogTicks)
		}
	}
}

// getLinearTicks returns ticks whose labels have no trailing zeros, so that counts appear as integers.
func getLinearTicks(lo, hi float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(lo, hi)
	for i, t := range ticks {
		if t.Label != "" {
			ticks[i].Label = strconv.FormatFloat(t.Value, 'g', 6, 64)
		}
	}
	return ticks
}

func getLogTicks(lo, hi float64) []plot.Tick {
	ticks := plot.LogTicks{}.Ticks(lo, hi)
	for i, t := range ticks {
		if t.Label != "" || hi < 30*lo {
			ticks[i].Label = strconv.FormatFloat(t.Value, 'g', 6, 64)
		}
	}
	return ticks
}

// getColor returns color i of Okabe and Ito's colorblind-safe palette, cyclically.
func getColor(i int) color.Color {
	palette := []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000}
	c := palette[i%len(palette)]
	return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}
}

// addLegendEntry adds an entry to the legend, which is drawn to the right of the plot, and enlarges the figure.
func (f *Figure) addLegendEntry(name string, thumbnail plot.Thumbnailer) {
	if f.legend == nil {
		f.legend = new(plot.NewLegend())
		f.legend.Top, f.legend.Left, f.legend.TextStyle.Font.Size, f.legend.Padding = true, true, 10, 2
	}
	f.legend.Add(shortenLabel(name, maxNameLength), thumbnail)
	size := f.legend.Rectangle(draw.Canvas{}).Size()
	f.width, f.height = 380+size.X+15, max(f.height, size.Y+20)
}

func (f *Figure) drawOnCanvas(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	if f.legend != nil {
		f.legend.Draw(draw.Crop(c, 390, 0, 0, -5))
		c = draw.Crop(c, 0, 380-f.width, 0, 0)
	}
	f.plot.Draw(draw.Crop(c, 4, -8, 4, -5))
}

// NewLinePlot returns a figure with a line for each series, drawn as a step function if steps is set.
func NewLinePlot(name, caption string, x, y Axis, steps bool, series ...Series) Figure {
	f := newFigure(name, caption, x, y)
	for i, s := range series {
		line, err := plotter.NewLine(downsample(s.Points))
		f.err = err
		if err != nil {
			return f
		}
		line.Color, line.Width, line.Dashes = getColor(i), 1.3, plotutil.Dashes(i/7)
		if steps {
			line.StepStyle = plotter.PostStep
		}
		if len(s.Points) > 0 {
			f.plot.Add(line)
		}
		if len(series) > 1 {
			f.addLegendEntry(s.Name, line)
		}
	}
	f.applyAxes(x, y)
	return f
}

// downsample returns at most 600 of points, at evenly spaced indices.
func downsample(points plotter.XYs) plotter.XYs {
	const maxCount = 600
	if len(points) <= maxCount {
		return points
	}
	kept := make(plotter.XYs, maxCount)
	for i := range kept {
		kept[i] = points[i*(len(points)-1)/(maxCount-1)]
	}
	return kept
}

// NewScatterPlot returns a scatter plot of series, with the diagonal if both axes have the same range.
func NewScatterPlot(name, caption string, x, y Axis, series ...Series) Figure {
	f := newFigure(name, caption, x, y)
	if x.Max != 0 && x.Min == y.Min && x.Max == y.Max {
		f.width, f.height = 250, 240
		for _, axis := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
			const maxLabelWidth = 140 // a wider label shrinks the data area
			style := &axis.Label.TextStyle
			style.Font.Size *= min(1, maxLabelWidth/style.Width(axis.Label.Text))
		}
		diagonal := plotter.XYs{{X: x.Min, Y: x.Min}, {X: x.Max, Y: x.Max}}
		f.plot.Add(&plotter.Line{XYs: diagonal, LineStyle: draw.LineStyle{Color: color.Gray{Y: 120}, Width: 0.5}})
	}
	for i, s := range series {
		scatter, err := plotter.NewScatter(removeOverlaps(s.Points, x.Log))
		f.err = err
		if err != nil {
			return f
		}
		scatter.Color, scatter.Radius, scatter.Shape = getColor(i), 2, plotutil.Shape(i/7)
		f.plot.Add(scatter)
		if len(series) > 1 {
			f.addLegendEntry(s.Name, scatter)
		}
	}
	f.applyAxes(x, y)
	return f
}

// removeOverlaps keeps one point in each cell of a logarithmic grid, if isLogarithmic and len(points) >= 2000.
func removeOverlaps(points plotter.XYs, isLogarithmic bool) (kept plotter.XYs) {
	if !isLogarithmic || len(points) < 2000 {
		return points
	}
	isOccupied := map[[2]int]bool{}
	for _, p := range points {
		if cell := [2]int{int(math.Floor(10 * math.Log(p.X))), int(math.Floor(10 * math.Log(p.Y)))}; !isOccupied[cell] {
			isOccupied[cell], kept = true, append(kept, p)
		}
	}
	return kept
}
