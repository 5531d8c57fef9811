package datetime

import (
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A period is a time during which a zone's clocks are not changed.
type period struct {
	offset, saving, name object.Value
	seconds              int // of offset
}

// A zoneHistory lists a zone's changes. Times are seconds since 1970, in UTC or on the zone's clocks.
type zoneHistory struct {
	instants []int
	walls    [2][]int  // by fold
	periods  []*period // before the first change, and from each on
	// After the last change, there is one period or a rule.
	after, daylight *period
	rule            object.Value
	years           [64]atomic.Pointer[ruleYear]
	fixed           bool
}

// A ruleYear has the local times at which daylight saving starts and ends.
type ruleYear struct{ year, start, end int }

// A historyReader takes a zone's tables from the library's object. It does nothing once it has failed.
type historyReader struct {
	t   *object.Thread
	err error
}

func (r *historyReader) attribute(v object.Value, name string) object.Value {
	if r.err == nil {
		v, r.err = object.GetAttr(r.t, v, object.Intern(name))
	}
	return v
}

func (r *historyReader) items(v object.Value) (items []object.Value) {
	if r.err == nil {
		items, r.err = object.Collect(r.t, v)
	}
	return items
}

func (r *historyReader) times(v object.Value) []int {
	items := r.items(v)
	times := make([]int, len(items))
	for i := 0; i < len(items) && r.err == nil; i++ {
		times[i], r.err = object.Size(r.t, items[i], nil)
	}
	return times
}

func (r *historyReader) period(v object.Value) *period {
	p := &period{offset: r.attribute(v, "utcoff"), saving: r.attribute(v, "dstoff"), name: r.attribute(v, "tzname")}
	if r.err == nil {
		d, ok := asDelta(p.offset)
		if r.require(ok); ok {
			p.seconds = d.days*(day/second) + d.seconds()
		}
	}
	return p
}

func (r *historyReader) require(ok bool) {
	if !ok && r.err == nil {
		r.err = object.ValueError.Errorf("Invalid data result type")
	}
}

func historyOf(t *object.Thread, zone object.Value) (*zoneHistory, error) {
	r := &historyReader{t: t}
	h := &zoneHistory{instants: r.times(r.attribute(zone, "_trans_utc")), fixed: r.attribute(zone, "_fixed_offset") == object.True}
	for fold, walls := range r.items(r.attribute(zone, "_trans_local")) {
		h.walls[fold&1] = r.times(walls)
	}
	if len(h.instants) > 0 {
		known := map[object.Value]*period{} // a zone alternates between a few
		h.periods = make([]*period, 0, len(h.instants)+1)
		for _, v := range append([]object.Value{r.attribute(zone, "_tti_before")}, r.items(r.attribute(zone, "_ttinfos"))...) {
			p := known[v]
			if p == nil {
				p = r.period(v)
				known[v] = p
			}
			h.periods = append(h.periods, p)
		}
		r.require(len(h.periods) == len(h.instants)+1)
	}
	r.require(len(h.walls[0]) == len(h.instants) && len(h.walls[1]) == len(h.instants))
	after := r.attribute(zone, "_tz_after")
	if r.err == nil && after.TypeName() == "_TZStr" {
		h.rule, h.after, h.daylight = after, r.period(r.attribute(after, "std")), r.period(r.attribute(after, "dst"))
	} else {
		h.after = r.period(after)
	}
	return h, r.err
}

func (h *zoneHistory) changesIn(t *object.Thread, year int) (*ruleYear, error) {
	place := &h.years[year%len(h.years)]
	if known := place.Load(); known != nil && known.year == year {
		return known, nil
	}
	v, err := object.CallMethod(t, h.rule, object.Intern("transitions"), object.Int(year))
	r := &historyReader{t, err}
	times := r.times(v)
	if r.require(len(times) == 2); r.err != nil {
		return nil, r.err
	}
	changes := &ruleYear{year, times[0], times[1]}
	place.Store(changes)
	return changes, nil
}

// ruled chooses by a year's two changes. South of the equator, the end comes first.
func (h *zoneHistory) ruled(now, start, end int) *period {
	if start < end && start <= now && now < end || start >= end && (now < end || start <= now) {
		return h.daylight
	}
	return h.after
}

// passed counts the changes up to now. It reports whether now is after them all.
func passed(changes []int, now int) (count int, beyond bool) {
	if n := len(changes); n == 0 || now > changes[n-1] {
		return n, true
	}
	count, _ = slices.BinarySearch(changes, now+1)
	return count, false
}

func secondsSince1970(v *dateTime) int {
	const ordinalOf1970 = 719163
	return (int(v.ordinal)-ordinalOf1970)*(day/second) + int(v.at.micros/second)
}

// periodOf takes a datetime on the zone's clocks, or None. The result is nil if that leaves it open.
func (h *zoneHistory) periodOf(t *object.Thread, argument object.Value) (*period, error) {
	v, ok := asDateTime(argument)
	switch {
	case argument.IsNone() && h.fixed:
		return h.after, nil
	case argument.IsNone():
		return nil, nil
	case !ok:
		return nil, object.TypeError.Errorf("argument must be a datetime or None, not %s", argument.TypeName())
	}
	now := secondsSince1970(v)
	if count, beyond := passed(h.walls[v.at.fold&1], now); !beyond {
		return h.periods[count], nil
	} else if h.rule.IsNil() {
		return h.after, nil
	}
	changes, err := h.changesIn(t, int(v.year))
	if err != nil {
		return nil, err
	}
	// In a gap or a fold, fold 0 takes the period before the change.
	saving := h.daylight.seconds - h.after.seconds
	if v.at.fold != 0 == (saving >= 0) {
		return h.ruled(now, changes.start, changes.end-saving), nil
	}
	return h.ruled(now, changes.start+saving, changes.end), nil
}

// periodAt takes a datetime in UTC. It reports whether the clocks show that time for the second time.
func (h *zoneHistory) periodAt(t *object.Thread, v *dateTime) (p *period, repeated bool, err error) {
	now := secondsSince1970(v)
	count, beyond := passed(h.instants, now)
	switch {
	case beyond && !h.rule.IsNil():
		changes, err := h.changesIn(t, int(v.year))
		if err != nil {
			return nil, false, err
		}
		start, end, saving := changes.start-h.after.seconds, changes.end-h.daylight.seconds, h.daylight.seconds-h.after.seconds
		p, repeated = h.ruled(now, start, end), end <= now && now < end+saving || start <= now && now < start-saving
	case beyond:
		p = h.after
	default:
		p = h.periods[count]
	}
	return p, repeated || count > 0 && now-h.instants[count-1] < h.periods[count-1].seconds-p.seconds, nil
}

func zoneFromUTC(t *object.Thread, z *zoneInfo, argument object.Value) (object.Value, error) {
	v, err := fromUTCArgument(z.Value(), argument)
	if err != nil {
		return object.Nil, err
	}
	p, repeated, err := z.periodAt(t, v)
	if err != nil {
		return object.Nil, err
	}
	local, err := v.shifted(t, 0, int64(p.seconds)*second, z.Value())
	if err != nil || !repeated {
		return local, err
	}
	replace, err := object.GetAttr(t, local, object.Intern("replace"))
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, replace, []object.Value{object.Int(1)}, object.StrTuple("fold"))
}
