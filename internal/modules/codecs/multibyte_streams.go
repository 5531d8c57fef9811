package codecs

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/cjk"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A converter is an incremental encoder or decoder, or a stream's writer or reader.
type converter struct {
	object.Header
	multibyte *multibyte
	stream    object.Value
	errors    object.Ref[object.Str]
	progress  object.Ref[progress]
}

// progress is immutable, so that threads that share a converter cannot tear it.
type progress struct {
	state   cjk.State
	waiting string // input that is not enough for a code
}

// maxWaiting is the most bytes that can wait.
const maxWaiting = 8

var (
	incrementalEncoderType = object.NewType[converter]("_multibytecodec.MultibyteIncrementalEncoder", object.ObjectType, object.Subclassable)
	incrementalDecoderType = object.NewType[converter]("_multibytecodec.MultibyteIncrementalDecoder", object.ObjectType, object.Subclassable)
	streamReaderType       = object.NewType[converter]("_multibytecodec.MultibyteStreamReader", object.ObjectType, object.Subclassable)
	streamWriterType       = object.NewType[converter]("_multibytecodec.MultibyteStreamWriter", object.ObjectType, object.Subclassable)
)

func init() {
	defineConverter(incrementalEncoderType, false, false, func() []object.Member {
		return []object.Member{
			bind.F3("encode($self, /, input, final=False)", encodePiece), bind.F1("reset($self, /)", resetEncoder),
			bind.F1("getstate($self, /)", encoderState), bind.F2("setstate($self, state, /)", setEncoderState),
		}
	})
	defineConverter(incrementalDecoderType, true, false, func() []object.Member {
		return []object.Member{
			bind.F3("decode($self, /, input, final=False)", decodePiece), bind.F1("reset($self, /)", resetDecoder),
			bind.F1("getstate($self, /)", decoderState), bind.F2("setstate($self, state, /)", setDecoderState),
		}
	})
	defineConverter(streamWriterType, false, true, func() []object.Member {
		return []object.Member{
			bind.F2("write($self, strobj, /)", writeText), bind.F2("writelines($self, lines, /)", writeLines), bind.F1("reset($self, /)", resetWriter),
		}
	})
	defineConverter(streamReaderType, true, true, func() []object.Member {
		return []object.Member{
			bind.F2("read($self, sizeobj=None, /)", readerOf("read")), bind.F2("readline($self, sizeobj=None, /)", readerOf("readline")),
			bind.F2("readlines($self, sizehintobj=None, /)", readLines), bind.F1("reset($self, /)", resetDecoder),
		}
	})
}

func defineConverter(typ *object.Type, decoding, hasStream bool, own func() []object.Member) {
	create := func(t *object.Thread, cls *object.Type, stream object.Value, errors errorsName) (object.Value, error) {
		v, err := object.GetAttr(t, cls.Value(), object.Intern("codec"))
		if err != nil {
			return object.Nil, err
		}
		m, ok := object.Cast[multibyte](v, multibyteType)
		if !ok {
			return object.Nil, object.TypeError.Errorf("codec is unexpected type")
		}
		c := object.New[converter](t, cls)
		c.multibyte, c.stream = m, stream
		c.errors.Store(object.NewStr(string(errors)))
		c.progress.Store(&progress{state: m.codec.Start(decoding)})
		return c.Value(), nil
	}
	typ.Define(object.Spec{Members: func() []object.Member {
		name := typ.ShortName().String()
		members := append(own(),
			bind.Init(bind.Raw(name+"($self, /, *args, **kwargs)", func(*object.Thread, []object.Value, *object.Tuple) (object.Value, error) { return object.None, nil })),
			bind.GetSet("errors", func(_ *object.Thread, c *converter) (object.Value, error) { return c.errors.Load().Value(), nil }, setErrors))
		if hasStream {
			return append(members, bind.New(bind.F3(name+"($type, /, stream, errors='strict')", create)),
				bind.ReadOnly("stream", func(c *converter) object.Value { return c.stream }))
		}
		return append(members, bind.New(bind.F2(name+"($type, /, errors='strict')", func(t *object.Thread, cls *object.Type, errors errorsName) (object.Value, error) {
			return create(t, cls, object.Nil, errors)
		})))
	}})
}

func setErrors(_ *object.Thread, c *converter, v object.Value) error {
	if v.IsNil() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	name, ok := object.AsStr(v)
	if !ok {
		return object.TypeError.Errorf("errors must be a string")
	}
	c.errors.Store(name.Exact())
	return nil
}

func encodePiece(t *object.Thread, c *converter, s anyText, final bool) (object.Value, error) {
	p := *c.progress.Load()
	out, waiting, err := c.multibyte.encode(t, &p.state, make([]byte, 0, len(s.String())), p.waiting+s.String(), c.errors.Load().String(), final)
	if err != nil {
		return object.Nil, err
	} else if p.waiting = waiting; final {
		out = c.multibyte.codec.Finish(&p.state, out)
	}
	c.progress.Store(&p)
	return object.NewBytes(out).Value(), nil
}

func resetEncoder(_ *object.Thread, c *converter) (object.Value, error) {
	state := c.progress.Load().state
	c.multibyte.codec.Finish(&state, nil)
	c.progress.Store(&progress{state: state})
	return object.None, nil
}

func (c *converter) overflow(direction codec.Direction, waiting, reason string) error {
	return raise(&codec.Fault{Direction: direction, Codec: c.multibyte.name, Reason: reason, Input: waiting, End: len(waiting)})
}

func decodePiece(t *object.Thread, c *converter, data []byte, final bool) (object.Value, error) {
	p := *c.progress.Load()
	s, waiting, err := c.multibyte.decode(t, &p.state, p.waiting+string(data), c.errors.Load().String(), final)
	if err != nil {
		return object.Nil, err
	} else if p.waiting = waiting; len(waiting) > maxWaiting {
		return object.Nil, c.overflow(codec.Decoding, waiting, "pending buffer overflow")
	}
	c.progress.Store(&p)
	return s.Value(), nil
}

func resetDecoder(_ *object.Thread, c *converter) (object.Value, error) {
	state := c.progress.Load().state
	c.multibyte.codec.Restart(&state)
	c.progress.Store(&progress{state: state})
	return object.None, nil
}

func littleEndianInt(data []byte) object.Value {
	slices.Reverse(data)
	return object.Big(new(big.Int).SetBytes(data))
}

func littleEndianBytes(v object.Value, size int) ([]byte, error) {
	if !object.IsInt(v) {
		return nil, bind.WrongType("setstate() argument", "int", v)
	}
	n := object.BigOf(v)
	if n.Sign() < 0 {
		return nil, object.OverflowError.Errorf("can't convert negative int to unsigned")
	} else if n.BitLen() > 8*size {
		return nil, object.OverflowError.Errorf("int too big to convert")
	}
	data := n.FillBytes(make([]byte, size))
	slices.Reverse(data)
	return data, nil
}

// encoderState packs the size of the waiting text, that text and the codec's state.
func encoderState(_ *object.Thread, c *converter) (object.Value, error) {
	p := c.progress.Load()
	return littleEndianInt(append(append([]byte{byte(len(p.waiting))}, p.waiting...), p.state[:]...)), nil
}

func setEncoderState(t *object.Thread, c *converter, v object.Value) (object.Value, error) {
	data, err := littleEndianBytes(v, 1+maxWaiting+len(cjk.State{}))
	if err != nil {
		return object.Nil, err
	} else if data[0] > maxWaiting {
		return object.Nil, c.overflow(codec.Encoding, "", "pending buffer too large")
	}
	waiting, state := data[1:1+data[0]], data[1+data[0]:]
	if !utf8.Valid(waiting) {
		_, err := decodeText(t, waiting, "utf-8", "strict")
		return object.Nil, err
	}
	c.progress.Store(&progress{cjk.State(state), string(waiting)})
	return object.None, nil
}

func decoderState(_ *object.Thread, c *converter) (object.Value, error) {
	p := *c.progress.Load()
	return object.NewTuple(object.NewBytesFromString(p.waiting).Value(), littleEndianInt(p.state[:])).Value(), nil
}

func setDecoderState(_ *object.Thread, c *converter, parts *object.Tuple) (object.Value, error) {
	if parts.Len() != 2 || !parts.At(0).IsA(object.BytesType) || !object.IsInt(parts.At(1)) {
		return object.Nil, object.TypeError.Errorf("setstate(): illegal state argument")
	}
	waiting, _ := object.AsBytes(parts.At(0))
	state, err := littleEndianBytes(parts.At(1), len(cjk.State{}))
	if err != nil {
		return object.Nil, err
	} else if waiting.Len() > maxWaiting {
		return object.Nil, c.overflow(codec.Decoding, waiting.String(), "pending buffer too large")
	}
	c.progress.Store(&progress{cjk.State(state), waiting.String()})
	return object.None, nil
}

func (c *converter) write(t *object.Thread, s anyText, final bool) (object.Value, error) {
	data, err := encodePiece(t, c, s, final)
	if err == nil {
		_, err = object.CallMethod(t, c.stream, object.Intern("write"), data)
	}
	return object.None, err
}

func writeText(t *object.Thread, c *converter, s anyText) (object.Value, error) {
	return c.write(t, s, false)
}

func writeLines(t *object.Thread, c *converter, lines object.Value) (object.Value, error) {
	if !object.IsSequence(lines) {
		return object.Nil, object.TypeError.Errorf("arg must be a sequence object")
	}
	return object.None, object.Each(t, lines, func(line object.Value) error {
		var s anyText
		err := s.FromValue(t, line, "")
		if err == nil {
			_, err = c.write(t, s, false)
		}
		return err
	})
}

func resetWriter(t *object.Thread, c *converter) (object.Value, error) {
	if c.progress.Load().waiting == "" {
		return object.None, nil
	}
	return c.write(t, anyText{object.EmptyStr}, true)
}

// readerOf returns a method that decodes what a method of the stream returns.
func readerOf(method string) func(*object.Thread, *converter, object.Value) (object.Value, error) {
	return func(t *object.Thread, c *converter, size object.Value) (object.Value, error) {
		var args []object.Value
		switch {
		case size.IsNone():
		case !object.IsInt(size):
			return object.Nil, object.TypeError.Errorf("arg 1 must be an integer")
		case object.Sign(size) == 0:
			return object.EmptyStr.Value(), nil
		case object.Sign(size) > 0:
			args = append(args, size)
		}
		for {
			v, err := object.CallMethod(t, c.stream, object.Intern(method), args...)
			if err != nil {
				return object.Nil, err
			}
			data, ok := object.AsBytes(v)
			if !ok {
				return object.Nil, object.TypeError.Errorf("stream function returned a non-bytes object (%s)", v.TypeName())
			}
			final := args == nil || data.Len() == 0
			if s, err := decodePiece(t, c, data.Bytes(), final); err != nil || final || object.Unchecked[object.Str](s).Len() > 0 {
				return s, err
			}
			args[0] = object.Int(1)
		}
	}
}

func readLines(t *object.Thread, c *converter, size object.Value) (object.Value, error) {
	s, err := readerOf("read")(t, c, size)
	if err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, s, object.Intern("splitlines"), object.True)
}
