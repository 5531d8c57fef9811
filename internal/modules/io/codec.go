package io

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A decoder is an incremental decoder. Its methods are those of Python's.
type decoder interface {
	decode(t *object.Thread, in string, final bool) (string, error)
	state(t *object.Thread) (decoderState, error)
	setState(t *object.Thread, s decoderState) error
	reset(t *object.Thread) error
}

type decoderState struct {
	pending string // input that has given no text yet
	flags   int
}

func (s decoderState) tuple() object.Value {
	return object.NewTuple(object.NewBytesFromString(s.pending).Value(), object.Int(s.flags)).Value()
}

func parseDecoderState(t *object.Thread, v object.Value) (s decoderState, err error) {
	pair, ok := object.AsTuple(v)
	if !ok || pair.Len() != 2 {
		return s, object.TypeError.Errorf("illegal decoder state")
	}
	pending, ok := object.AsBytes(pair.At(0))
	if !ok {
		return s, object.TypeError.Errorf("illegal decoder state: the first item should be a bytes object, not '%s'", pair.At(0).TypeName())
	}
	s.pending = pending.String()
	s.flags, err = object.Size(t, pair.At(1), object.OverflowError)
	return s, err
}

// bytesOf returns the memory of s, to be read only.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// viewOf returns b as a string that is valid until b changes.
func viewOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A plainCodec is a stateless superset of ASCII, which needs no Python codec object.
type plainCodec struct{ name, errors string }

var plainCodecs = map[string]string{
	"utf-8": "utf-8", "utf8": "utf-8", "ascii": "ascii", "us-ascii": "ascii",
	"latin-1": "latin-1", "latin1": "latin-1", "iso-8859-1": "latin-1", "iso8859-1": "latin-1",
}

// keeps reports whether encoding leaves the text as it is.
func (c *plainCodec) keeps(text *object.Str) bool {
	return text.IsASCII() || c.name == "utf-8" && !wtf8.HasSurrogate(text.String())
}

func (c plainCodec) encode(t *object.Thread, text *object.Str) (string, error) {
	if c.keeps(text) {
		return text.String(), nil
	}
	encoded, err := object.Hooks.Encode(t, text, c.name, c.errors)
	if err != nil {
		return "", err
	}
	return encoded.String(), nil
}

type plainDecoder struct {
	plainCodec
	pending string
}

func (d *plainDecoder) decode(t *object.Thread, in string, final bool) (string, error) {
	if d.name == "utf-8" {
		return d.decodeUTF8(t, d.pending+in, final)
	}
	if wtf8.IsASCII(in) {
		return in, nil
	}
	text, err := object.Hooks.Decode(t, bytesOf(in), d.name, d.errors)
	if err != nil {
		return "", err
	}
	return text.String(), nil
}

func (d *plainDecoder) decodeUTF8(t *object.Thread, in string, final bool) (string, error) {
	text, used, err := codec.DecodeUTF8(in, final, codec.Strict)
	if err != nil {
		if text, used, err = repairUTF8(t, in, d.errors, final); err != nil {
			return "", err
		}
	}
	d.pending = strings.Clone(in[used:])
	return text, nil
}

// repairUTF8 leaves invalid input to _codecs, which knows the error handlers.
func repairUTF8(t *object.Thread, in, errors string, final bool) (text string, used int, err error) {
	decode, err := object.ImportFrom(t, "_codecs", "utf_8_decode")
	if err != nil {
		return "", 0, err
	}
	result, err := object.Call(t, decode, object.NewBytesFromString(in).Value(), object.NewStr(errors).Value(), object.Bool(final))
	if err != nil {
		return "", 0, err
	}
	pair, ok := object.AsTuple(result)
	if !ok || pair.Len() != 2 {
		return "", 0, object.TypeError.Errorf("decoder must return a tuple (object,integer)")
	}
	if text, err = decodedText(pair.At(0), nil); err == nil {
		used, err = object.Size(t, pair.At(1), nil)
	}
	return text, min(max(used, 0), len(in)), err
}

func (d *plainDecoder) state(*object.Thread) (decoderState, error) {
	return decoderState{pending: d.pending}, nil
}

func (d *plainDecoder) setState(_ *object.Thread, s decoderState) error {
	d.pending = s.pending
	return nil
}

func (d *plainDecoder) reset(t *object.Thread) error { return d.setState(t, decoderState{}) }

// pythonDecoder is a codec's IncrementalDecoder.
type pythonDecoder struct{ value object.Value }

func decodedText(result object.Value, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text, ok := object.AsStr(result)
	if !ok {
		return "", object.TypeError.Errorf("decoder should return a string result, not '%s'", result.TypeName())
	}
	return text.String(), nil
}

func (d pythonDecoder) decode(t *object.Thread, in string, final bool) (string, error) {
	return decodedText(object.CallMethod(t, d.value, nameDecode, object.AdoptBytes(bytesOf(in)).Value(), object.Bool(final)))
}

func (d pythonDecoder) state(t *object.Thread) (decoderState, error) {
	state, err := object.CallMethod(t, d.value, nameGetState)
	if err != nil {
		return decoderState{}, err
	}
	return parseDecoderState(t, state)
}

func (d pythonDecoder) setState(t *object.Thread, s decoderState) error {
	_, err := object.CallMethod(t, d.value, nameSetState, s.tuple())
	return err
}

func (d pythonDecoder) reset(t *object.Thread) error {
	_, err := object.CallMethod(t, d.value, nameReset)
	return err
}

// A textCodec encodes and decodes for one text stream.
type textCodec struct {
	plain   plainCodec   // has no name if the codec is not plain
	encoder object.Value // otherwise its IncrementalEncoder, if the stream is writable
	decoder decoder      // nil unless the stream is readable
}

func newTextCodec(t *object.Thread, encoding, errors string, readable, writable bool) (c textCodec, err error) {
	if name := plainCodecs[strings.ReplaceAll(strings.ToLower(encoding), "_", "-")]; name != "" {
		if c.plain = (plainCodec{name, errors}); readable {
			c.decoder = &plainDecoder{plainCodec: c.plain}
		}
		return c, nil
	}
	info, err := lookUpTextCodec(t, encoding)
	if err == nil && readable {
		var d pythonDecoder
		d.value, err = object.CallMethod(t, info, object.Intern("incrementaldecoder"), object.NewStr(errors).Value())
		c.decoder = d
	}
	if err == nil && writable {
		c.encoder, err = object.CallMethod(t, info, object.Intern("incrementalencoder"), object.NewStr(errors).Value())
	}
	return c, err
}

func callCodecs(t *object.Thread, function, argument string) (object.Value, error) {
	f, err := object.ImportFrom(t, "_codecs", function)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, f, object.NewStr(argument).Value())
}

func lookUpTextCodec(t *object.Thread, encoding string) (object.Value, error) {
	info, err := callCodecs(t, "lookup", encoding)
	if err != nil {
		return object.Nil, err
	}
	flag, err := object.LookupAttr(t, info, object.Intern("_is_text_encoding"))
	if err != nil || flag.IsNil() {
		return info, err
	}
	isText, err := object.Truth(t, flag)
	if err == nil && !isText {
		err = object.LookupError.Errorf("'%s' is not a text encoding", encoding)
	}
	return info, err
}

func (c *textCodec) encode(t *object.Thread, text *object.Str) (string, error) {
	if c.encoder.IsNil() {
		return c.plain.encode(t, text)
	}
	result, err := object.CallMethod(t, c.encoder, nameEncode, text.Value())
	if err != nil {
		return "", err
	}
	encoded, ok := object.AsBytes(result)
	if !ok {
		return "", object.TypeError.Errorf("encoder should return a bytes object, not '%s'", result.TypeName())
	}
	return encoded.String(), nil
}

// placeEncoder tells the encoder whether it is at the start, where a byte order mark belongs.
func (c *textCodec) placeEncoder(t *object.Thread, atStart bool) (err error) {
	switch {
	case c.encoder.IsNil():
	case atStart:
		_, err = object.CallMethod(t, c.encoder, nameReset)
	default:
		_, err = object.CallMethod(t, c.encoder, nameSetState, object.Int(0))
	}
	return err
}
