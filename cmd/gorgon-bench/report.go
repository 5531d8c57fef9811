package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

func (s sample) over(base sample) sample {
	return sample{s.wall / base.wall, s.cpu / base.cpu, s.memory / base.memory}
}

func geometricMean(samples []sample) sample {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !s.measured() })
	if len(samples) == 0 {
		return sample{}
	}
	product := sample{1, 1, 1}
	for _, s := range samples {
		product = sample{product.wall * s.wall, product.cpu * s.cpu, product.memory * s.memory}
	}
	root := 1 / float64(len(samples))
	return sample{math.Pow(product.wall, root), math.Pow(product.cpu, root), math.Pow(product.memory, root)}
}

// A column shows one sample for each program.
type column struct {
	title   string
	format  string
	samples []sample
}

const (
	costFormat  = "%6.2fs %6.2fs %5.0fM"
	ratioFormat = "%6.2fx %6.2fx %5.2fx"
)

func (r *results) column(title, format string, value func(program int) sample) column {
	c := column{title: title, format: format}
	for p := range r.programs {
		c.samples = append(c.samples, value(p))
	}
	c.samples = append(c.samples, geometricMean(c.samples))
	return c
}

func (r *results) samples(interpreter, threads int) func(program int) sample {
	return func(p int) sample { return r.best[cell{interpreter, p, threads}] }
}

// bestPeer finds the fastest run of any peer, with up to so many threads.
func (r *results) bestPeer(threads int) func(program int) sample {
	return func(p int) (best sample) {
		for at, s := range r.best {
			if at.interpreter > 0 && at.program == p && at.threads <= threads && (!best.measured() || s.wall < best.wall) {
				best = s
			}
		}
		return best
	}
}

// ratios compares other samples with Gorgon's on so many threads.
func (r *results) ratios(name string, other func(program int) sample, threads int) column {
	return r.column(name+" / gorgon", ratioFormat, func(p int) sample { return other(p).over(r.best[cell{0, p, threads}]) })
}

func (r *results) peerColumns(threads int) (columns []column) {
	for i := 1; i < len(r.interpreters); i++ {
		columns = append(columns, r.ratios(r.interpreters[i].name, r.samples(i, threads), threads))
	}
	return columns
}

func (r *results) rowNames() []string { return append(slices.Clip(r.programs), "geometric mean") }

// report returns one table for each thread count.
func (r *results) report() string {
	var out strings.Builder
	out.WriteString("Each column: wall time, CPU time, peak memory. A ratio above 1 means that Gorgon needs less.\n")
	for _, threads := range r.threads {
		columns := []column{r.column("gorgon", costFormat, r.samples(0, threads))}
		if first := r.threads[0]; threads != first {
			columns = append(columns, r.ratios(fmt.Sprintf("gorgon on %d", first), r.samples(0, first), threads))
		}
		columns = append(columns, r.peerColumns(threads)...)
		if len(r.interpreters) > 2 {
			columns = append(columns, r.ratios("best peer", r.bestPeer(threads), threads))
		}
		r.writeTable(&out, fmt.Sprintf("threads: %d", threads), columns)
	}
	return out.String()
}

func (r *results) writeTable(out *strings.Builder, title string, columns []column) {
	fmt.Fprintf(out, "\n%-18s", title)
	for _, c := range columns {
		fmt.Fprintf(out, " | %22s", c.title)
	}
	for row, name := range r.rowNames() {
		fmt.Fprintf(out, "\n%-18s", name)
		for _, c := range columns {
			if s := c.samples[row]; s.measured() {
				fmt.Fprintf(out, " | "+c.format, s.wall, s.cpu, s.memory)
			} else {
				fmt.Fprintf(out, " | %22s", "fails")
			}
		}
	}
	out.WriteString("\n")
}
