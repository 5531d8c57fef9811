package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A sample is what one run cost, or a ratio of two such costs.
type sample struct {
	wall, cpu float64 // seconds
	memory    float64 // peak resident MiB
}

// measured is false for a program that a peer could not run.
func (s sample) measured() bool { return s.wall > 0 }

type cell struct{ interpreter, program, threads int }

// results holds the fastest sample of each interpreter, program and thread count.
type results struct {
	interpreters []interpreter
	programs     []string
	threads      []int
	best         map[cell]sample
}

func measureAll(interpreters []interpreter, programs []string, threads []int, runs int) (*results, error) {
	r := &results{interpreters: interpreters, threads: threads, best: map[cell]sample{}}
	for p, path := range programs {
		stem := strings.TrimSuffix(path, ".py")
		want, err := os.ReadFile(stem + ".out")
		if err != nil {
			return nil, err
		}
		r.programs = append(r.programs, filepath.Base(stem))
		// Interpreters take turns, so that a change in the machine's load hits them all.
		for range runs {
			if err := r.measureRound(p, path, want); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (r *results) measureRound(program int, path string, want []byte) error {
	for _, threads := range r.threads {
		for i, interp := range r.interpreters {
			s, err := measure(slices.Concat(interp.command, []string{path, strconv.Itoa(threads)}), want)
			if err != nil {
				err = fmt.Errorf("%s %s %d: %w", interp.name, path, threads, err)
				// A peer may lack a feature of Python 3.14.
				if _, failed := errors.AsType[*exec.ExitError](err); i == 0 || !failed {
					return err
				}
				fmt.Fprintln(os.Stderr, "left out:", err)
				continue
			}
			at := cell{i, program, threads}
			if best, seen := r.best[at]; !seen || s.wall < best.wall {
				r.best[at] = s
			}
		}
	}
	return nil
}

func measure(command []string, want []byte) (sample, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	started := time.Now()
	got, err := cmd.Output()
	wall := time.Since(started)
	if err != nil {
		return sample{}, err
	}
	if !bytes.Equal(got, want) {
		return sample{}, fmt.Errorf("printed %q, want %q", got, want)
	}
	state := cmd.ProcessState
	return sample{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMiB(state)}, nil
}

func peakMiB(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // counts bytes, where Linux counts KiB
		peak /= 1024
	}
	return peak / 1024
}
