package main

import (
	"strings"
	"testing"
)

func TestReportGivesRatiosAndTheirGeometricMean(t *testing.T) {
	r := results{
		interpreters: []interpreter{{name: "gorgon"}, {name: "peer"}},
		programs:     []string{"a", "b"},
		threads:      []int{1},
		best: map[cell]sample{
			{0, 0, 1}: {1, 1, 10}, {1, 0, 1}: {2, 3, 5},
			{0, 1, 1}: {4, 1, 40}, {1, 1, 1}: {32, 3, 80},
		},
	}
	want := "geometric mean     |   2.00s   1.00s    20M |   4.00x   3.00x  1.00x\n"
	if got := r.report(); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant it to end with:\n%s", got, want)
	}
}

func TestOutputIsChecked(t *testing.T) {
	if s, err := measure([]string{"echo", "right"}, []byte("right\n")); err != nil || s.memory <= 0 {
		t.Errorf("right output: sample %v, error %v", s, err)
	}
	if _, err := measure([]string{"echo", "wrong"}, []byte("right\n")); err == nil {
		t.Error("wrong output was accepted")
	}
}

func TestMicroReportListsTheWorstFirstAndRejectsWrongResults(t *testing.T) {
	rows, err := compareTimings(
		[]timing{{"fast", "1", 1e-9}, {"wrong", "2", 1e-9}, {"slow", "3", 4e-9}},
		[]timing{{"fast", "1", 8e-9}, {"wrong", "0", 1e-9}, {"slow", "3", 2e-9}})
	if err == nil || err.Error() != "wrong: got 2, want 0" {
		t.Errorf("error %v", err)
	}
	want := "  0.50x          4          2  slow\n" +
		"  8.00x          1          8  fast\n" +
		"2 cases: geometric mean 2.00x, 1 under 1x, 1 under 0.7x\n"
	if got := microReport(rows); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant it to end with:\n%s", got, want)
	}
}
