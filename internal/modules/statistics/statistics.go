// Package statistics implements _statistics.
package statistics

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("_statistics", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.F3("_normal_dist_inv_cdf(p, mu, sigma, /)", func(_ *object.Thread, p, mean, deviation float64) (object.Value, error) {
			if p <= 0 || p >= 1 {
				return object.Nil, object.ValueError.Errorf("inv_cdf undefined for these parameters")
			}
			return object.Float(mean + float64(quantile(p)*deviation)), nil
		}))
		return nil
	})
}

// polynomial lists its coefficients from the highest power down.
type polynomial [8]float64

func (p *polynomial) at(x float64) (sum float64) {
	for _, c := range p {
		sum = float64(sum*x) + c // the conversion keeps the two roundings apart
	}
	return sum
}

// The numerators and denominators of Wichura's algorithm AS 241. math.Erfinv
// would lose the small p in computing 2p - 1.
var (
	centre = [2]polynomial{{
		2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
		13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665,
	}, {
		5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
		5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0,
	}}
	nearTail = [2]polynomial{{
		0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
		3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835,
	}, {
		1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
		0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0,
	}}
	farTail = [2]polynomial{{
		2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
		0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103,
	}, {
		2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
		0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0,
	}}
)

// quantile is the inverse of the standard normal distribution function.
func quantile(p float64) float64 {
	offset := p - 0.5
	if math.Abs(offset) <= 0.425 {
		x := 0.180625 - float64(offset*offset)
		return centre[0].at(x) * offset / centre[1].at(x)
	}
	depth := math.Sqrt(-math.Log(min(p, 1-p)))
	tail, x := &nearTail, depth-1.6
	if depth > 5 {
		tail, x = &farTail, depth-5
	}
	return math.Copysign(tail[0].at(x)/tail[1].at(x), offset)
}
