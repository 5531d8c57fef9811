package binfmt

import (
	"errors"
	"math"
	"strings"
)

// Layout is a parsed struct format.
type Layout struct {
	Fields []Field
	Size   int
	Values int // how many Python values it packs
}

// Field is Count items in a row, or one string of Count bytes.
type Field struct {
	Item
	Offset, Count int
	// Least and Most bound the signed 64-bit ints that an integer item holds. For other items nothing lies between them.
	Least, Most int
}

var errTooLong = errors.New("total struct size too long")

// ParseLayout parses a struct format. An error's text is struct.error's.
func ParseLayout(format string) (*Layout, error) {
	if strings.IndexByte(format, 0) >= 0 {
		return nil, errors.New("embedded null character")
	}
	mode := byte('@')
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		mode, format = format[0], format[1:]
	}
	layout := new(Layout)
	for {
		if format = strings.TrimLeft(format, " \t\n\r\v\f"); format == "" {
			return layout, nil
		}
		count, rest, err := cutCount(format)
		if err == nil {
			err = layout.add(rest[0], count, mode)
		}
		if err != nil {
			return nil, err
		}
		format = rest[1:]
	}
}

func cutCount(format string) (count int, rest string, err error) {
	for rest = format; rest != "" && rest[0]-'0' < 10; rest = rest[1:] {
		digit := int(rest[0] - '0')
		if count > (math.MaxInt-digit)/10 {
			return 0, "", errTooLong
		}
		count = count*10 + digit
	}
	switch len(rest) {
	case 0:
		return 0, "", errors.New("repeat count given without format specifier")
	case len(format):
		count = 1
	}
	return count, rest, nil
}

func (l *Layout) add(code byte, count int, mode byte) error {
	item, known := Standard(code, mode == '>' || mode == '!')
	if mode == '@' {
		item, known = Native(code)
	}
	if !known {
		return errors.New("bad char in struct format")
	}
	offset := l.Size
	if mode == '@' {
		offset += -offset & (item.Align() - 1)
	}
	if offset < 0 || count > (math.MaxInt-offset)/int(item.Size) {
		return errTooLong
	}
	l.Size = offset + count*int(item.Size)
	values := count
	switch item.Kind {
	case Padding:
		values = 0
	case String:
		values = 1
	}
	if values > math.MaxInt-l.Values {
		return errTooLong
	}
	if values > 0 {
		l.Values += values
		field := Field{item, offset, count, 1, 0}
		if item.Kind == Signed || item.Kind == Unsigned {
			least, greatest := item.Limits()
			field.Least, field.Most = int(least), int(min(greatest, math.MaxInt))
		}
		l.Fields = append(l.Fields, field)
	}
	return nil
}
