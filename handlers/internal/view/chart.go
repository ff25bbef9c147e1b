package view

import (
	"math"
	"slices"
)

// maxBars keeps the chart of an eight-hour session as small as any other.
const maxBars = 120

// A Chart shows each input's latency in order. Positions are percentages of the plot.
type Chart struct {
	Bars     []Bar
	TopMS    float64
	Inputs   int
	PerBar   int
	Measured bool
}

// A Bar stands for one input or, in a long session, several neighbours.
type Bar struct {
	X, Width          float64
	MedianMS, WorstMS float64 // They are 0 when none of the inputs was measured.
	First             int     // Inputs are counted from 1.
}

// NewChart lays out latencies, which are nil where unmeasured.
func NewChart(latencies []*float64) Chart {
	c := Chart{Inputs: len(latencies), PerBar: max((len(latencies)+maxBars-1)/maxBars, 1)}
	slot := 100 / float64(max((len(latencies)+c.PerBar-1)/c.PerBar, 24))
	for group := range slices.Chunk(latencies, c.PerBar) {
		var measured []float64
		for _, ms := range group {
			if ms != nil {
				measured = append(measured, *ms)
			}
		}
		bar := Bar{X: tidy((float64(len(c.Bars)) + 0.15) * slot), Width: tidy(0.7 * slot), First: len(c.Bars)*c.PerBar + 1}
		slices.Sort(measured)
		if measured != nil {
			bar.MedianMS, bar.WorstMS = measured[(len(measured)-1)/2], measured[len(measured)-1]
			c.TopMS, c.Measured = max(c.TopMS, bar.WorstMS), true
		}
		c.Bars = append(c.Bars, bar)
	}
	step := 2 * math.Pow(10, math.Floor(math.Log10(max(c.TopMS/2, 1))))
	c.TopMS = max(math.Ceil(c.TopMS/step), 1) * step
	return c
}

// MiddleMS is the value halfway up the axis.
func (c Chart) MiddleMS() float64 { return c.TopMS / 2 }

// Y is how far down the plot a latency stands.
func (c Chart) Y(ms float64) float64 { return tidy(100 - c.Height(ms)) }

// Height is the length of a latency's bar.
func (c Chart) Height(ms float64) float64 { return tidy(100 * ms / c.TopMS) }

func tidy(x float64) float64 { return math.Round(x*100) / 100 }
