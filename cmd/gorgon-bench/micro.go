package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const microHarness = "benchmarks/micro/harness.py"

// A timing is what the harness reports for one case.
type timing struct {
	Name    string
	Result  string  // a digest of the value
	Seconds float64 // of CPU time, for one evaluation
}

// A comparison is one case on Gorgon and on a peer.
type comparison struct {
	name         string
	gorgon, peer float64
}

func (c comparison) ratio() float64 { return c.peer / c.gorgon }

// runMicro compares the cases that match filter on the first interpreter and the last.
func runMicro(interpreters []interpreter, tables []string, filter string, runs int) error {
	if len(interpreters) < 2 {
		return errors.New("-micro needs a peer to compare with")
	}
	var all []comparison
	var failures []error
	for _, table := range tables {
		if filepath.Base(table) == filepath.Base(microHarness) {
			continue
		}
		rows, err := compareTable(interpreters[0], interpreters[len(interpreters)-1], table, filter, runs)
		all = append(all, rows...)
		failures = append(failures, err)
	}
	if len(all) == 0 {
		return errors.Join(append(failures, fmt.Errorf("no case was timed for %q", filter))...)
	}
	_, err := fmt.Print(microReport(all))
	return errors.Join(append(failures, err)...)
}

func compareTable(gorgon, peer interpreter, table, filter string, runs int) ([]comparison, error) {
	var best []comparison
	for range runs {
		ours, err := timeTable(gorgon, table, filter)
		if err != nil {
			return nil, err
		}
		theirs, err := timeTable(peer, table, filter)
		if err != nil {
			return nil, err
		}
		rows, err := compareTimings(ours, theirs)
		if err != nil {
			return rows, err
		}
		for i, old := range best {
			rows[i].gorgon, rows[i].peer = min(rows[i].gorgon, old.gorgon), min(rows[i].peer, old.peer)
		}
		best = rows
	}
	return best, nil
}

func timeTable(interp interpreter, table, filter string) ([]timing, error) {
	cmd := exec.Command(interp.command[0], slices.Concat(interp.command[1:], []string{"-B", microHarness, table, filter})...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	var timings []timing
	if err == nil {
		err = json.Unmarshal(output, &timings)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", interp.name, table, err)
	}
	return timings, nil
}

// compareTimings pairs the cases whose results agree, and reports the others.
func compareTimings(ours, theirs []timing) ([]comparison, error) {
	if len(ours) != len(theirs) {
		return nil, fmt.Errorf("%d cases ran on Gorgon and %d on its peer", len(ours), len(theirs))
	}
	var rows []comparison
	var wrong []error
	for i, t := range ours {
		if t.Result != theirs[i].Result {
			wrong = append(wrong, fmt.Errorf("%s: got %s, want %s", t.Name, t.Result, theirs[i].Result))
			continue
		}
		rows = append(rows, comparison{t.Name, t.Seconds, theirs[i].Seconds})
	}
	return rows, errors.Join(wrong...)
}

func microReport(rows []comparison) string {
	slices.SortStableFunc(rows, func(a, b comparison) int { return cmp.Compare(a.ratio(), b.ratio()) })
	var out strings.Builder
	var logs float64
	var slower, muchSlower int
	fmt.Fprintf(&out, "%7s %10s %10s  (CPU time; a ratio above 1 means that Gorgon is faster)\n", "ratio", "gorgon ns", "peer ns")
	for _, row := range rows {
		fmt.Fprintf(&out, "%6.2fx %10.0f %10.0f  %s\n", row.ratio(), row.gorgon*1e9, row.peer*1e9, row.name)
		logs += math.Log(row.ratio())
		if row.ratio() < 1 {
			slower++
		}
		if row.ratio() < 0.7 {
			muchSlower++
		}
	}
	fmt.Fprintf(&out, "%d cases: geometric mean %.2fx, %d under 1x, %d under 0.7x\n",
		len(rows), math.Exp(logs/float64(len(rows))), slower, muchSlower)
	return out.String()
}
