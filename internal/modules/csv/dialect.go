package csv

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

type quoting int

const (
	quoteMinimal quoting = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
)

var quotingNames = [...]string{"QUOTE_MINIMAL", "QUOTE_ALL", "QUOTE_NONNUMERIC", "QUOTE_NONE", "QUOTE_STRINGS", "QUOTE_NOTNULL"}

// hasNull reports whether an empty field without quotes stands for None.
func (q quoting) hasNull() bool { return q == quoteStrings || q == quoteNotNull }

// unset is a character that a dialect doesn't have.
const unset = -1

// A dialect never changes.
type dialect struct {
	object.Header
	delimiter, escape, quote       rune
	terminator                     string
	quoting                        quoting
	doubleQuote, skipSpace, strict bool
	// special marks the bytes that may start a character with a meaning.
	special [256]bool
}

var dialectType = object.NewType[dialect]("_csv.Dialect", object.ObjectType, object.Subclassable)

// The settings, in the order of Dialect's parameters.
const (
	setDelimiter = iota
	setDoubleQuote
	setEscape
	setTerminator
	setQuote
	setQuoting
	setSkipSpace
	setStrict
)

var settingNames = [...]string{"delimiter", "doublequote", "escapechar", "lineterminator", "quotechar", "quoting", "skipinitialspace", "strict"}

func init() {
	dialectType.Define(object.Spec{
		Doc: "The options for reading and writing CSV.",
		Members: func() []object.Member {
			members := []object.Member{
				bind.New(bind.Many("Dialect($type, /, dialect=?, "+strings.Join(settingNames[:], "=?, ")+"=?)", newDialect)),
				bind.F2("__reduce__($self, /, *args)", refusePickling),
				bind.F2("__reduce_ex__($self, /, *args)", refusePickling),
			}
			for i, name := range settingNames {
				members = append(members, bind.ReadOnly(name, func(d *dialect) object.Value { return d.setting(i) }))
			}
			return members
		},
	})
}

func refusePickling(_ *object.Thread, d *dialect, _ *object.Tuple) (object.Value, error) {
	return object.Nil, object.TypeError.Errorf("cannot pickle '%s' instances", d.Type().ShortName())
}

func (d *dialect) setting(i int) object.Value {
	return [...]object.Value{
		setDelimiter: character(d.delimiter), setEscape: character(d.escape), setQuote: character(d.quote),
		setTerminator: object.NewStr(d.terminator).Value(), setQuoting: object.Int(int(d.quoting)),
		setDoubleQuote: object.Bool(d.doubleQuote), setSkipSpace: object.Bool(d.skipSpace), setStrict: object.Bool(d.strict),
	}[i]
}

func character(r rune) object.Value {
	if r == unset {
		return object.None
	}
	return object.Char(r).Value()
}

// dialectFor returns Dialect(base, **options); base may be Nil.
func dialectFor(t *object.Thread, base object.Value, options *object.Dict) (*dialect, error) {
	var args []object.Value
	if !base.IsNil() {
		args = append(args, base)
	}
	v, err := object.CallDict(t, dialectType.Value(), args, options)
	if err != nil {
		return nil, err
	}
	return object.Unchecked[dialect](v), nil
}

func newDialect(t *object.Thread, args []object.Value) (_ object.Value, err error) {
	cls, base, settings := object.Unchecked[object.Type](args[0]), args[1], [len(settingNames)]object.Value(args[2:])
	if !base.IsNil() && object.IsStr(base) {
		if base, err = current.Get(t).Load().lookup(t, base); err != nil {
			return object.Nil, err
		}
	}
	if !base.IsNil() {
		if dialectType.Accepts(base) && settings == [len(settingNames)]object.Value{} {
			return base, nil
		}
		for i, name := range settingNames {
			if settings[i].IsNil() && err == nil {
				settings[i], err = object.LookupAttr(t, base, object.Intern(name))
			}
		}
	}
	d := object.New[dialect](t, cls)
	d.delimiter, d.escape, d.quote, d.terminator, d.doubleQuote = ',', unset, '"', "\r\n", true
	for i, v := range settings {
		if !v.IsNil() && err == nil {
			err = d.set(t, i, v)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	if d.quote == unset && settings[setQuoting].IsNil() {
		d.quoting = quoteNone
	}
	d.markSpecial()
	return d.Value(), d.check()
}

func (d *dialect) set(t *object.Thread, i int, v object.Value) (err error) {
	switch i {
	case setDelimiter:
		d.delimiter, err = toCharacter(i, v, "")
	case setEscape:
		d.escape, err = toCharacter(i, v, " or None")
	case setQuote:
		d.quote, err = toCharacter(i, v, " or None")
	case setDoubleQuote:
		d.doubleQuote, err = object.Truth(t, v)
	case setSkipSpace:
		d.skipSpace, err = object.Truth(t, v)
	case setStrict:
		d.strict, err = object.Truth(t, v)
	case setTerminator:
		s, ok := object.AsStr(v)
		if !ok {
			return object.TypeError.Errorf(`"lineterminator" must be a string, not %s`, v.Type().FullName())
		}
		d.terminator = s.String()
	case setQuoting:
		if !v.Is(object.IntType) {
			return object.TypeError.Errorf(`"quoting" must be an integer`)
		}
		if !v.IsSmall() || v.Small() < 0 || v.Small() >= len(quotingNames) {
			return object.TypeError.Errorf(`bad "quoting" value`)
		}
		d.quoting = quoting(v.Small())
	}
	return err
}

func toCharacter(setting int, v object.Value, orNone string) (rune, error) {
	const wrong = `"%s" must be a unicode character%s, not `
	switch s, ok := object.AsStr(v); {
	case v.IsNone() && orNone != "":
		return unset, nil
	case !ok:
		return unset, object.TypeError.Errorf(wrong+"%s", settingNames[setting], orNone, v.Type().FullName())
	case s.Len() != 1:
		return unset, object.TypeError.Errorf(wrong+"a string of length %d", settingNames[setting], orNone, s.Len())
	default:
		return s.At(0), nil
	}
}

func (d *dialect) markSpecial() {
	for _, r := range [...]rune{d.delimiter, d.escape, d.quote, '\r', '\n'} {
		if r != unset {
			d.special[wtf8.FromRune(r)[0]] = true
		}
	}
	for i := range wtf8.Runes(d.terminator) {
		d.special[d.terminator[i]] = true
	}
}

func (d *dialect) endsLine(r rune) bool {
	return r == '\r' || r == '\n' || strings.Contains(d.terminator, wtf8.FromRune(r))
}

func (d *dialect) check() error {
	if d.quote == unset && d.quoting != quoteNone {
		return object.TypeError.Errorf("quotechar must be set if quoting enabled")
	}
	chars, names := [...]rune{d.delimiter, d.escape, d.quote}, [...]string{"delimiter", "escapechar", "quotechar"}
	for i, r := range chars {
		switch {
		case r == '\r' || r == '\n' || r == ' ' && i > 0 && d.skipSpace:
			return object.ValueError.Errorf("bad %s value", names[i])
		case r != unset && d.endsLine(r):
			return object.ValueError.Errorf("bad %s or lineterminator value", names[i])
		}
	}
	for i, r := range chars {
		if j := slices.Index(chars[i+1:], r); j >= 0 && r != unset {
			return object.ValueError.Errorf("bad %s or %s value", names[i], names[i+1+j])
		}
	}
	return nil
}

// plainPrefix returns how many bytes of s come before one that may be special.
func (d *dialect) plainPrefix(s string) int {
	for i := range len(s) {
		if d.special[s[i]] {
			return i
		}
	}
	return len(s)
}
