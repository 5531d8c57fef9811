package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The chart's measures, in pixels.
const (
	labelWidth  = 140
	panelWidth  = 330
	panelGap    = 40
	chartWidth  = labelWidth + 2*(panelWidth+panelGap)
	rowHeight   = 18
	legendWidth = 170
)

// Peers differ in shape as well as colour, for readers who cannot tell the colours apart.
var markers = []struct{ colour, outline string }{
	{"#0072b2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"},
	{"#d55e00", "m-3.5-3.5h7v7h-7z"},
	{"#009e73", "m0-4.5l4.5 8h-9z"},
	{"#cc79a7", "m0-5l5 5l-5 5l-5-5z"},
	{"#e69f00", "m0 4.5l4.5-8h-9z"},
}

var panels = []struct {
	title   string
	measure func(sample) float64
}{
	{"wall time", func(s sample) float64 { return s.wall }},
	{"CPU time", func(s sample) float64 { return s.cpu }},
}

// A chart has a row for each program and a marker for each peer, on a logarithmic scale.
type chart struct {
	body      strings.Builder
	y         int // where the next row goes
	low, high int // the scale's ends, as powers of two
}

// chart returns an SVG image of each peer's times over Gorgon's.
func (r *results) chart() string {
	c := chart{y: rowHeight, low: -1, high: 1}
	for _, threads := range r.threads {
		c.widenScale(r.peerColumns(threads))
	}
	c.text(10, `font-weight="bold"`, "Each peer's time divided by Gorgon's. To the right of 1×, Gorgon is faster.")
	c.legend(r.interpreters[1:])
	for _, threads := range r.threads {
		c.section(fmt.Sprintf("threads: %d", threads), r.rowNames(), r.peerColumns(threads))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
%[3]s</svg>
`, chartWidth, c.y+rowHeight, &c.body)
}

func (c *chart) widenScale(columns []column) {
	for _, peer := range columns {
		for _, s := range peer.samples {
			if s.measured() {
				c.low = min(c.low, int(math.Floor(math.Log2(min(s.wall, s.cpu)))))
				c.high = max(c.high, int(math.Ceil(math.Log2(max(s.wall, s.cpu)))))
			}
		}
	}
}

func (c *chart) x(panel int, ratio float64) float64 {
	share := (math.Log2(ratio) - float64(c.low)) / float64(c.high-c.low)
	return float64(labelWidth+panel*(panelWidth+panelGap)) + share*panelWidth
}

func (c *chart) legend(peers []interpreter) {
	const perRow = chartWidth / legendWidth
	for i, peer := range peers {
		if i%perRow == 0 {
			c.y += rowHeight
		}
		x := float64(15 + i%perRow*legendWidth)
		c.marker(x, i, peer.name)
		c.text(x+10, "", peer.name)
	}
}

func (c *chart) section(title string, rows []string, peers []column) {
	c.y += 2 * rowHeight
	c.text(10, `font-weight="bold"`, title)
	for panel, p := range panels {
		c.text(c.x(panel, math.Exp2(float64(c.low))), `font-weight="bold"`, p.title)
	}
	c.y += rowHeight
	c.grid(len(rows))
	for row, name := range rows {
		c.y += rowHeight
		if row%2 == 0 {
			fmt.Fprintf(&c.body, `<rect y="%d" width="100%%" height="%d" opacity="0.04"/>`+"\n", c.y-rowHeight/2, rowHeight)
		}
		c.text(labelWidth-10, `text-anchor="end"`, name)
		for i, peer := range peers {
			for panel, p := range panels {
				if s := peer.samples[row]; s.measured() {
					c.marker(c.x(panel, p.measure(s)), i, fmt.Sprintf("%s: %.2f", peer.title, p.measure(s)))
				}
			}
		}
	}
}

func (c *chart) grid(rows int) {
	for panel := range panels {
		for power := c.low; power <= c.high; power++ {
			ratio, colour := math.Exp2(float64(power)), "#ddd"
			if power == 0 {
				colour = "black"
			}
			c.text(c.x(panel, ratio), `text-anchor="middle"`, fmt.Sprintf("%.3g×", ratio))
			fmt.Fprintf(&c.body, `<path d="M%.1f %dv%d" stroke="%s"/>`+"\n", c.x(panel, ratio), c.y+rowHeight/2, rows*rowHeight, colour)
		}
	}
}

func (c *chart) text(x float64, attributes, text string) {
	fmt.Fprintf(&c.body, `<text x="%.1f" y="%d" %s>%s</text>`+"\n", x, c.y+4, attributes, html.EscapeString(text))
}

func (c *chart) marker(x float64, peer int, tip string) {
	m := markers[peer%len(markers)]
	fmt.Fprintf(&c.body, `<path d="M%.1f %d%s" fill="%s" opacity="0.85"><title>%s</title></path>`+"\n", x, c.y, m.outline, m.colour, html.EscapeString(tip))
}
