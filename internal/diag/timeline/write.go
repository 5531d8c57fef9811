package timeline

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A run is a finished timeline, as the page reads it. Its times are in nanoseconds.
type run struct {
	Summary    summary       `json:"summary"`
	States     []string      `json:"states"`
	Activities []description `json:"activities"`
	Lanes      []track       `json:"lanes"`
	Marks      []note        `json:"marks"`
}

type description struct {
	State  state  `json:"state,omitempty"`
	Merged bool   `json:"merged,omitempty"`
	At     string `json:"at,omitempty"`
	Source string `json:"source,omitempty"`
	Call   string `json:"call,omitempty"`
	On     string `json:"on,omitempty"`
	Holder string `json:"holder,omitempty"`
}

type track struct {
	Name  string        `json:"name"`
	Start time.Duration `json:"start"`
	// Spans holds each span's length and the number of its activity.
	Spans []int64 `json:"spans"`
}

type note struct {
	At   time.Duration `json:"at"`
	Lane int           `json:"lane"` // or -1
	Text string        `json:"text"`
}

// Write ends the recording, and writes it in the format that the file's name asks for.
func (r *Recorder) Write(out io.Writer) error {
	r.closeLanes()
	if strings.HasSuffix(r.Config.Timeline, ".json") {
		return r.finish().writeTrace(out)
	}
	return r.finish().writePage(out)
}

// closeLanes ends the lanes of the threads that are still there.
func (r *Recorder) closeLanes() {
	r.mu.Lock()
	lanes := slices.AppendSeq(slices.Clone(r.lanes), maps.Keys(r.hidden))
	r.mu.Unlock()
	var open []*Lane
	var threads []*object.Thread
	for _, l := range lanes {
		l.mu.Lock()
		if l.t != nil {
			open, threads = append(open, l), append(threads, l.t)
		}
		l.mu.Unlock()
	}
	for i, sight := range r.Look(threads, time.Second) {
		open[i].close(sight.Call)
	}
}

func (r *Recorder) finish() *run {
	r.thinning.Lock()
	defer r.thinning.Unlock()
	r.mu.Lock()
	lanes, all := r.lanes, totals{}
	all.add(&r.rest)
	r.mu.Unlock()
	result, busiest := &run{States: stateNames[:], Marks: []note{}}, lanes[0]
	s := &result.Summary
	s.Wall, s.CPU = r.now().Seconds(), (r.cpuTime() - r.startCPU).Seconds()
	for _, l := range lanes {
		l.mu.Lock()
		all.add(&l.totals)
		result.Lanes = append(result.Lanes, l.track())
		if l.t == nil && l.totals.time[running] > busiest.totals.time[running] {
			busiest = l
		}
		l.mu.Unlock()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.activities {
		result.Activities = append(result.Activities, r.describe(a))
	}
	for _, m := range r.marks {
		result.Marks = append(result.Marks, note{m.at, slices.Index(lanes, m.lane), m.text})
	}
	s.Command, s.Policy = strings.ToValidUTF8(strings.Join(r.Config.Argv, " "), "?"), r.policy()
	s.Cores, s.Threads, s.Switches = r.Host.CPUCount(), r.threads, r.switches.Load()
	s.Totals, s.Locks, s.Dropped = map[string]float64{}, r.contendedLocks(&all), r.losses()
	for i, d := range all.time {
		s.Totals[stateNames[i]] = d.Seconds()
	}
	s.Limit = s.limit(all.time, busiest)
	return result
}

func (r *Recorder) policy() string {
	if r.Config.Schedule {
		return fmt.Sprint("schedule=", r.Config.ScheduleSeed)
	}
	return "gil=" + string(r.Config.GIL)
}

func (r *Recorder) losses() []string {
	losses := []string{}
	if r.grain > 0 {
		losses = append(losses, fmt.Sprintf("Spans shorter than %s were merged, keeping the share of each state.", r.grain))
	}
	if r.threads > len(r.lanes) {
		losses = append(losses, fmt.Sprintf("Only the first %d of %d threads have lanes.", len(r.lanes), r.threads))
	}
	if r.dropped {
		losses = append(losses, "Some later marks or source lines were left out.")
	}
	return losses
}

func (l *Lane) track() track {
	t, last := track{l.who.Name(), l.first, make([]int64, 0, 2*len(l.spans))}, l.first
	for _, s := range l.spans {
		t.Spans, last = append(t.Spans, int64(s.end-last), int64(s.activity)), s.end
	}
	return t
}

func (r *Recorder) describe(a activity) description {
	d := description{State: a.state, Merged: a.merged, At: a.call.String(), Source: r.Source(a.call.Place), Holder: nameOf(a.holder)}
	if a.call.Into != nil {
		d.Call = a.call.Into.QualName
	}
	if a.kind != "" {
		d.On = lockName(a.kind, a.made)
	}
	return d
}

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// writePage puts the run on a line of its own, so that gorgon.compare can add others beside it.
// The encoder escapes "<", so no text can end the element.
func (r *run) writePage(out io.Writer) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s<style>\n%s</style>\n<script type=\"application/json\" class=\"run\">%s</script>\n<script>\n%s</script>\n", pageHTML, pageCSS, data, pageJS)
	return err
}

// writeTrace writes the Chrome trace format, whose times are in microseconds.
func (r *run) writeTrace(out io.Writer) error {
	text := fmt.Appendf(nil, `{"otherData":%s,"traceEvents":[`+"\n", encode(r.Summary))
	text = fmt.Appendf(text, `{"name":"process_name","ph":"M","pid":1,"args":{"name":%s}}`, encode(r.Summary.Command))
	openings := make([][]byte, len(r.Activities))
	for i, a := range r.Activities {
		name, args := stateNames[a.State], a
		args.State = 0
		openings[i] = fmt.Appendf(nil, ",\n"+`{"name":"%s","cat":"state","ph":"X","pid":1,"args":%s,"tid":`, name, encode(args))
	}
	const instant = ",\n" + `{"name":%s,"cat":"mark","ph":"i","s":"%s","pid":1,"tid":%d,"ts":%s}`
	for i, lane := range r.Lanes {
		text = fmt.Appendf(text, ",\n"+`{"name":"thread_name","ph":"M","pid":1,"tid":%d,"args":{"name":%s}}`, i+1, encode(lane.Name))
		at := int64(lane.Start)
		for pair := range slices.Chunk(lane.Spans, 2) {
			text = strconv.AppendInt(append(text, openings[pair[1]]...), int64(i+1), 10)
			text = micros(append(text, `,"ts":`...), at)
			text = append(micros(append(text, `,"dur":`...), pair[0]), '}')
			if at += pair[0]; r.Activities[pair[1]].State == forGIL && !r.Activities[pair[1]].Merged {
				text = fmt.Appendf(text, instant, `"GIL hand-over"`, "t", i+1, micros(nil, at))
			}
			if _, err := out.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	for _, m := range r.Marks {
		scope := "t"
		if m.Lane < 0 {
			scope = "p"
		}
		text = fmt.Appendf(text, instant, encode(m.Text), scope, max(m.Lane, 0)+1, micros(nil, int64(m.At)))
	}
	_, err := out.Write(append(text, "\n]}\n"...))
	return err
}

func micros(text []byte, nanoseconds int64) []byte {
	return strconv.AppendFloat(text, float64(nanoseconds)/1000, 'f', 3, 64)
}

func encode(v any) []byte {
	data, _ := json.Marshal(v) // strings and finite numbers always encode
	return data
}
