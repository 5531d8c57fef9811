package datetime

import "testing"

// FuzzISOTextSurvivesRewriting checks that whatever parses means the same once it is written out.
func FuzzISOTextSurvivesRewriting(f *testing.F) {
	f.Add("2024-02-2923:59:59.999999-05:30")
	f.Add("2020W531T1230Z")
	f.Add("00010101010203,5+000001.25")
	f.Fuzz(func(t *testing.T, source string) {
		parse := func(source string) (c civil, at clock, o offset, ok bool) {
			s := scanner{rest: source}
			c = s.date()
			s.skip('T')
			at, o = s.clock(), s.offset()
			return c, at, o, !s.failed && s.rest == "" && c.check() == nil && at.check() == nil && max(o.micros, -o.micros) < day
		}
		c, at, o, ok := parse(source)
		if !ok {
			return
		}
		rewritten := string(o.appendISO(at.appendISO(append(c.appendISO(nil), 'T'), at.autoLength())))
		if c2, at2, o2, ok := parse(rewritten); !ok || c2 != c || at2 != at || o2 != o {
			t.Errorf("%q was rewritten as %q", source, rewritten)
		}
	})
}
