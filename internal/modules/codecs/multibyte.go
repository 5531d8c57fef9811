package codecs

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/cjk"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A multibyte is a codec for Chinese, Japanese or Korean.
type multibyte struct {
	object.Header
	name  string
	codec cjk.Codec
}

var multibyteType = object.NewType[multibyte]("_multibytecodec.MultibyteCodec", object.ObjectType, 0)

func init() {
	object.RegisterModule("_multibytecodec", func(t *object.Thread, m *object.Module) error {
		m.Add(t, incrementalEncoderType, incrementalDecoderType, streamReaderType, streamWriterType)
		return nil
	})
	for _, family := range cjk.Families {
		object.RegisterModule("_codecs_"+family.Suffix, func(t *object.Thread, m *object.Module) error {
			m.Add(t, bind.F1("getcodec(name, /)", func(_ *object.Thread, v object.Value) (object.Value, error) { return multibyteNamed(family.Names, v) }))
			return nil
		})
	}
	multibyteType.Define(object.Spec{
		Slots: object.Slots{Traverse: func(object.Value, func(object.Value)) {}}, // spares searches the tables
		Members: func() []object.Member {
			return []object.Member{bind.F3("encode($self, /, input, errors=None)", encodeMultibyte), bind.F3("decode($self, /, input, errors=None)", decodeMultibyte)}
		},
	})
}

func multibyteNamed(family string, v object.Value) (object.Value, error) {
	name, ok := object.AsStr(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("encoding name must be a string.")
	} else if !slices.Contains(strings.Fields(family), name.String()) {
		return object.Nil, object.LookupError.Errorf("no such codec is supported.")
	}
	return (&multibyte{multibyteType.ObjectHeader(), name.String(), cjk.Lookup(name.String())}).Value(), nil
}

// anyText is a str, or the str() of any other object.
type anyText struct{ *object.Str }

func (s *anyText) FromValue(t *object.Thread, v object.Value, _ string) (err error) {
	var ok bool
	if s.Str, ok = object.AsStr(v); !ok {
		s.Str, err = object.StrOf(t, v)
	}
	return err
}

func encodeMultibyte(t *object.Thread, m *multibyte, s anyText, errors errorsName) (object.Value, error) {
	state := m.codec.Start(false)
	loan := scratch.Bytes.Borrow()
	defer loan.Return()
	out, _, err := m.encode(t, &state, loan.Items, s.String(), string(errors), true)
	if err != nil {
		return object.Nil, err
	}
	loan.Items = m.codec.Finish(&state, out)
	return pair(object.NewBytes(loan.Items).Value(), s.Len()), nil
}

func decodeMultibyte(t *object.Thread, m *multibyte, data []byte, errors errorsName) (object.Value, error) {
	state := m.codec.Start(true)
	s, _, err := m.decode(t, &state, text.View(data), string(errors), true)
	if err != nil {
		return object.Nil, err
	}
	return pair(s.Value(), len(data)), nil
}

const illegalSequence = "illegal multibyte sequence"

// encode also returns the end of s, if that has to wait for more.
func (m *multibyte) encode(t *object.Thread, state *cjk.State, out []byte, s, errors string, final bool) (_ []byte, waiting string, err error) {
	var handler codec.Handler
	for offset, index := 0, 0; ; {
		var read int
		var verdict cjk.Verdict
		if out, read, verdict = m.codec.Encode(state, out, s[offset:], final); verdict != cjk.Illegal {
			return out, s[offset+read:], nil
		} else if handler == nil {
			handler = handlerRaising(t, errors, object.IndexError)
		}
		offset, index = offset+read, index+wtf8.Count(s[offset:offset+read])
		repair, err := handler(&codec.Fault{Direction: codec.Encoding, Codec: m.name, Reason: illegalSequence, Input: s, Start: index, End: index + 1, Rest: s[offset:]})
		if err != nil {
			return nil, "", raise(err)
		} else if repair.IsBytes {
			out = append(out, repair.Replacement...)
		} else if out, _, err = m.encode(t, state, out, repair.Replacement, "strict", true); err != nil {
			return nil, "", err
		}
		if repair.Resume < index {
			offset, index = 0, 0
		}
		offset, index = offset+wtf8.Offset(s[offset:], repair.Resume-index), repair.Resume
	}
}

// decode also returns the end of data, if that has to wait for more.
func (m *multibyte) decode(t *object.Thread, state *cjk.State, data, errors string, final bool) (_ *object.Str, waiting string, err error) {
	var handler codec.Handler
	loan := scratch.Bytes.Borrow()
	out := loan.Items
	for offset := 0; ; {
		var read, size int
		var verdict cjk.Verdict
		out, read, verdict, size = m.codec.Decode(state, out, data[offset:])
		reason := illegalSequence
		if offset += read; verdict == cjk.Done || verdict == cjk.Incomplete && !final {
			loan.Items = out
			return object.TakeStr(loan), strings.Clone(data[offset:]), nil
		} else if verdict == cjk.Incomplete {
			reason, size = "incomplete multibyte sequence", len(data)-offset
		}
		if handler == nil {
			handler = handlerRaising(t, errors, object.IndexError)
		}
		fault := &codec.Fault{Direction: codec.Decoding, Codec: m.name, Reason: reason, Input: data, Start: offset, End: offset + size, Rest: data[offset:]}
		repair, err := handler(fault)
		if err != nil {
			return nil, "", raise(err)
		}
		out, data, offset = append(out, repair.Replacement...), fault.Input, repair.Resume
	}
}
