package main

import (
	"encoding/xml"
	"slices"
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

// twoPeers has one that cannot run the second program.
var twoPeers = results{
	interpreters: []interpreter{{name: "gorgon"}, {name: "<old>"}, {name: "new"}},
	programs:     []string{"a & b", "c"},
	threads:      []int{1},
	best: map[cell]sample{
		{0, 0, 1}: {1, 1, 1}, {1, 0, 1}: {2, 1, 1}, {2, 0, 1}: {4, 4, 1},
		{0, 1, 1}: {1, 1, 1}, {2, 1, 1}: {0.5, 1, 1},
	},
}

func TestReportLeavesOutWhatAPeerCannotRun(t *testing.T) {
	want := "fails |   0.50x   1.00x  1.00x |   0.50x   1.00x  1.00x\n" +
		"geometric mean     |   1.00s   1.00s     1M |   2.00x   1.00x  1.00x |   1.41x   2.00x  1.00x |   1.00x   1.00x  1.00x\n"
	if got := twoPeers.report(); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant it to end with:\n%s", got, want)
	}
}

func TestChartPlacesRatiosOnALogarithmicScale(t *testing.T) {
	var image struct {
		Texts []string `xml:"text"`
		Paths []struct {
			Outline string `xml:"d,attr"`
			Tip     string `xml:"title"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal([]byte(twoPeers.chart()), &image); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(image.Texts, "<old>") || !slices.Contains(image.Texts, "a & b") {
		t.Errorf("names are missing from %q", image.Texts)
	}
	var got []string
	for _, path := range image.Paths {
		if ratio, found := strings.CutPrefix(path.Tip, "<old> / gorgon: "); found {
			got = append(got, ratio+" "+strings.Fields(path.Outline)[0])
		}
	}
	// The scale runs from 1/2 to 4. Wall time and CPU time alternate, for the first program and then the mean.
	if want := []string{"2.00 M360.0", "1.00 M620.0", "2.00 M360.0", "1.00 M620.0"}; !slices.Equal(got, want) {
		t.Errorf("got markers %q, want %q", got, want)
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
