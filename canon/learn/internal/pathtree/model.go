package pathtree

import (
	"math"
	"slices"
)

// A population is a kind of text that fills a position. It gives the chance of each look, and of a plural.
type population struct {
	looks  [looks]float64
	plural float64
}

func (p *population) chanceOf(s segment) float64 {
	switch {
	case s.look == reserved || s.look >= odd:
		return p.looks[s.look]
	case s.isPlural:
		return p.looks[s.look] * p.plural
	}
	return p.looks[s.look] * (1 - p.plural)
}

// The chances are estimates, tuned with the scores of "bench patterns". The first three populations are fixed words:
// usual ones, those of a narrow field, and those of another language. The others are values.
var (
	//                                      reserved, common, rare, unknown, odd, masked
	routeWords   = &population{[looks]float64{0.22, 0.48, 0.18, 0.11, 0.01, 0.0001}, 0.33}
	jargon       = &population{[looks]float64{0.08, 0.17, 0.28, 0.45, 0.02, 0.0001}, 0.25}
	foreignWords = &population{[looks]float64{0.03, 0.04, 0.08, 0.82, 0.03, 0.0001}, 0.2}

	mostlyIDs  = &population{[looks]float64{0.0001, 0.004, 0.008, 0.05, 0.14, 0.8}, 0.1}
	names      = &population{[looks]float64{0.02, 0.03, 0.10, 0.52, 0.30, 0.05}, 0.1}
	plainNames = &population{[looks]float64{0.02, 0.03, 0.10, 0.79, 0.05, 0.01}, 0.1}
	plainWords = &population{[looks]float64{0.02, 0.30, 0.28, 0.36, 0.05, 0.005}, 0.15}
)

// A hypothesis says what fills a position: fixed words, and with some share the values of a variable.
type hypothesis struct {
	fixed, values *population
	valueShare    float64
	prior         float64 // its weight before the place is considered
}

var hypotheses = [...]hypothesis{
	{routeWords, nil, 0, 0.5},
	{jargon, nil, 0, 0.06},
	{foreignWords, nil, 0, 0.08},
	{routeWords, mostlyIDs, 0.6, 0.25},
	{jargon, mostlyIDs, 0.2, 0.04},
	{routeWords, names, 0.5, 0.15},
	{routeWords, names, 0.99, 0.55},
	{routeWords, plainNames, 0.7, 0.1},
	{routeWords, plainNames, 0.99, 0.25},
	{routeWords, plainWords, 0.99, 0.02},
}

// hasNames reports whether h has a variable whose values are mostly not ids.
func (h hypothesis) hasNames() bool { return h.values != nil && h.values != mostlyIDs }

// weights holds a number for each of the hypotheses.
type weights [len(hypotheses)]float64

// priorAt returns the chance of each hypothesis before any segment is seen.
func priorAt(p place) (prior weights) {
	for i, h := range hypotheses {
		switch prior[i] = h.prior; {
		case h.hasNames():
			prior[i] *= p.chanceOfNames()
		case h.fixed == foreignWords && p.isEnglish:
			prior[i] /= 8
		}
	}
	return prior.normalised()
}

// chances returns the chance of a segment as a fixed word, and as a value.
func (h hypothesis) chances(s segment) (asFixed, asValue float64) {
	if h.values != nil {
		asValue = h.valueShare * h.values.chanceOf(s)
	}
	return (1 - h.valueShare) * h.fixed.chanceOf(s), asValue
}

func (w weights) sum() (sum float64) {
	for _, weight := range w {
		sum += weight
	}
	return sum
}

func (w weights) normalised() weights {
	sum := w.sum()
	for i := range w {
		w[i] /= sum
	}
	return w
}

func (w weights) times(other weights) weights {
	for i := range w {
		w[i] *= other[i]
	}
	return w
}

// fromLogs returns weights in the ratios that their logarithms give.
func fromLogs(logs weights) weights {
	top := slices.Max(logs[:])
	for i := range logs {
		logs[i] = math.Exp(logs[i] - top)
	}
	return logs
}
