package main

import (
	"fmt"
	"math"
	"strings"
)

func (s sample) over(base sample) sample {
	return sample{s.wall / base.wall, s.cpu / base.cpu, s.memory / base.memory}
}

func geometricMean(samples []sample) sample {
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

// report returns one table for each thread count.
func (r *results) report() string {
	var out strings.Builder
	out.WriteString("Each column: wall time, CPU time, peak memory. A ratio above 1 means that Gorgon needs less.\n")
	for _, threads := range r.threads {
		gorgon := func(p int) sample { return r.best[cell{0, p, threads}] }
		ratio := func(title string, interpreter, threads int) column {
			return r.column(title, ratioFormat, func(p int) sample { return r.best[cell{interpreter, p, threads}].over(gorgon(p)) })
		}
		columns := []column{r.column("gorgon", costFormat, gorgon)}
		if first := r.threads[0]; threads != first {
			columns = append(columns, ratio(fmt.Sprintf("gorgon on %d / gorgon", first), 0, first))
		}
		for i := 1; i < len(r.interpreters); i++ {
			columns = append(columns, ratio(r.interpreters[i].name+" / gorgon", i, threads))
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
	for row, name := range append(r.programs, "geometric mean") {
		fmt.Fprintf(out, "\n%-18s", name)
		for _, c := range columns {
			s := c.samples[row]
			fmt.Fprintf(out, " | "+c.format, s.wall, s.cpu, s.memory)
		}
	}
	out.WriteString("\n")
}
