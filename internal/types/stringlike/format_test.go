package stringlike

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// hugeWidth matches the templates that would only measure the speed of padding.
var hugeWidth = regexp.MustCompile(`\pN{6}|\pN.*\{.*\{|\{.*\{.*\pN.*\}.*\}`)

// FuzzFormatting checks that any template gives a well-formed result or a Python exception.
func FuzzFormatting(f *testing.F) {
	for _, seed := range []string{"{0!r:é^9.3}{1[0]}{{", "{:{}}", "%-*.*s%%%c", "%(é)#08.3x", "%5c%+.2e%a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		if hugeWidth.MatchString(template) {
			t.Skip()
		}
		thread := new(object.Thread)
		object.NewRuntime(nil).Attach(thread)
		defer thread.Detach()
		str := object.NewStr(strings.ToValidUTF8(template, "\xed\xa0\x80")).Value()
		word := object.NewStr("tëxt").Value()
		mapping := object.NewDict(thread)
		mapping.SetStr(thread, object.NewStr("é"), object.Int(-255))

		check := func(result object.Value, err error) {
			if _, isException := err.(*object.Exception); err != nil && !isException {
				t.Errorf("%q: %v is not an exception", template, err)
			} else if s, ok := object.AsStr(result.OrNone()); ok && s.Len() != wtf8.Count(s.String()) {
				t.Errorf("%q: %q claims the length %d", template, s.String(), s.Len())
			}
		}
		check(format(thread, []object.Value{str, word, object.NewStr("5").Value()}, nil))
		check(object.FormatScalar(thread, word, asStr(str)))
		for _, args := range []object.Value{word, object.Float(0.5), mapping.Value(), object.NewTuple(object.Int(9), object.Int(2), word, object.Int(233)).Value()} {
			check(object.Binary(thread, str, args, object.Mod))
			check(object.Binary(thread, object.NewBytesFromString(template).Value(), args, object.Mod))
		}
	})
}
