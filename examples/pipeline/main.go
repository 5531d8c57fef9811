// Command pipeline summarizes lines of the form "sensor,value" from its standard
// input. Go feeds them through a channel to a Python stage that runs once on each
// core, and a second stage gathers what those send on.
//
//	printf 'hall,20.5\nroof,3\nhall,21.5\n' | go run ./examples/pipeline
package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"runtime"
	"sync"

	"github.com/gorgon-py/gorgon"
)

//go:embed stages.py
var stages string

type reading struct {
	Sensor string
	Value  float64
}

type summary struct {
	Sensor string
	Count  int
	Median float64
}

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(in io.Reader, out io.Writer) (err error) {
	python, err := gorgon.New(gorgon.Config{Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, python.Close()) }()
	// The first stage to fail cancels the others.
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	if err := python.Exec(ctx, stages); err != nil {
		return err
	}
	lines, readings := make(chan string, 256), make(chan reading, 256)
	go feed(ctx, in, lines, fail)
	go parse(ctx, python, lines, readings, fail)
	summaries, err := gorgon.Call[iter.Seq2[summary, error]](ctx, python, "summarize", readings)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	for s, err := range summaries {
		if err == nil {
			_, err = fmt.Fprintf(out, "%s: median %g of %d\n", s.Sensor, s.Median, s.Count)
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	return context.Cause(ctx)
}

func feed(ctx context.Context, in io.Reader, lines chan<- string, fail func(error)) {
	defer close(lines)
	scanner := bufio.NewScanner(in)
	for scanner.Scan() {
		select {
		case lines <- scanner.Text():
		case <-ctx.Done():
			return
		}
	}
	if err := scanner.Err(); err != nil {
		fail(err)
	}
}

func parse(ctx context.Context, python *gorgon.Runtime, lines <-chan string, readings chan<- reading, fail func(error)) {
	defer close(readings)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			if _, err := gorgon.Call[struct{}](ctx, python, "parse", lines, readings); err != nil {
				fail(err)
			}
		})
	}
	workers.Wait()
}
