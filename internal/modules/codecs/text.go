package codecs

import (
	"cmp"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

type (
	encodeFunc func(s string, handler codec.Handler) (string, error)
	decodeFunc func(in string, final bool, handler codec.Handler) (s string, consumed int, err error)
)

// A builtin is a codec that str.encode and bytes.decode use without asking the registry.
type builtin struct {
	encode     encodeFunc
	decode     decodeFunc
	keepsASCII bool
}

var (
	utf8Codec   = &builtin{codec.EncodeUTF8, codec.DecodeUTF8, true}
	asciiCodec  = &builtin{codec.EncodeASCII, whole(codec.DecodeASCII), true}
	latin1Codec = &builtin{codec.EncodeLatin1, whole(infallible(codec.DecodeLatin1)), true}
	utf16Codec  = &builtin{codec.Form{Unit: 2}.Encode, codec.Form{Unit: 2}.Decode, false}
	utf32Codec  = &builtin{codec.Form{Unit: 4}.Encode, codec.Form{Unit: 4}.Decode, false}
)

func infallible(convert func(string) string) func(string, codec.Handler) (string, error) {
	return func(s string, _ codec.Handler) (string, error) { return convert(s), nil }
}

// whole adapts a decoder that always consumes all of its input.
func whole(decode func(string, codec.Handler) (string, error)) decodeFunc {
	return func(in string, _ bool, handler codec.Handler) (string, int, error) {
		s, err := decode(in, handler)
		return s, len(in), err
	}
}

func builtinNamed(name string) *builtin {
	switch name {
	case "utf-8", "UTF-8", "utf8", "utf_8":
		return utf8Codec
	case "ascii", "us_ascii":
		return asciiCodec
	case "latin-1", "latin1", "latin_1", "iso-8859-1", "iso_8859_1", "iso8859_1":
		return latin1Codec
	case "utf-16", "utf16", "utf_16":
		return utf16Codec
	case "utf-32", "utf32", "utf_32":
		return utf32Codec
	}
	if normal := normalize(name); normal != name {
		return builtinNamed(normal)
	}
	return nil
}

// checkNames looks up, in development mode, names that the data might not need.
func checkNames(t *object.Thread, name, errors string) (err error) {
	if !t.Runtime.Config.DevMode {
		return nil
	}
	if builtinNamed(name) == nil {
		_, err = lookup(t, name)
	}
	if err == nil {
		_, err = lookupError(t, errors)
	}
	return err
}

func encodeText(t *object.Thread, s *object.Str, name, errors string) (*object.Bytes, error) {
	errors = cmp.Or(errors, "strict")
	if err := checkNames(t, name, errors); err != nil {
		return nil, err
	}
	if c := builtinNamed(name); c != nil && c.keepsASCII && s.IsASCII() {
		return s.Encoded(), nil
	} else if c == asciiCodec && (errors == "ignore" || errors == "replace") {
		return object.AdoptBytes(codec.OnlyASCII(s.String(), s.Len(), errors == "replace")), nil
	} else if c != nil {
		return c.encode.run(t, s, errors)
	}
	result, err := encoding.byTextEncoding(t, s.Value(), name, errors)
	if err != nil {
		return nil, err
	}
	if b, ok := object.AsBytes(result); ok {
		return b, nil
	}
	if a, ok := object.AsByteArray(result); ok {
		return object.NewBytes(a.Bytes()), object.Warn(t, object.RuntimeWarning,
			"encoder %s returned bytearray instead of bytes; use codecs.encode() to encode to arbitrary types", name)
	}
	return nil, encoding.wrongResult(name, result)
}

func (encode encodeFunc) run(t *object.Thread, s *object.Str, errors string) (*object.Bytes, error) {
	encoded, err := encode(s.String(), handlerNamed(t, errors))
	if err != nil {
		return nil, raise(err)
	}
	return object.AdoptBytes(unsafe.Slice(unsafe.StringData(encoded), len(encoded))), nil
}

func decodeText(t *object.Thread, data []byte, name, errors string) (*object.Str, error) {
	errors = cmp.Or(errors, "strict")
	if err := checkNames(t, name, errors); err != nil || len(data) == 0 {
		return object.EmptyStr, err
	}
	if c := builtinNamed(name); c != nil {
		if s := c.verbatim(data); s != nil {
			return s, nil
		}
		s, _, err := c.decode.run(t, data, errors, true)
		return s, err
	}
	copied := object.NewBytes(data)
	view := object.BufferHooks.View(t, object.NewBuffer(copied.Value(), copied, true))
	result, err := decoding.byTextEncoding(t, view, name, errors)
	if err != nil {
		return nil, err
	}
	if s, ok := object.AsStr(result); ok {
		return s, nil
	}
	return nil, decoding.wrongResult(name, result)
}

// verbatim returns data as a str if decoding would not change it, or else nil.
// It checks the copy, since another thread may be writing to data.
func (c *builtin) verbatim(data []byte) *object.Str {
	length := len(data)
	if !c.keepsASCII {
		return nil
	} else if ascii := wtf8.IsASCII(text.View(data)); !ascii && c != utf8Codec {
		return nil
	} else if !ascii {
		length = wtf8.Count(text.View(data))
	}
	s, room := object.MakeStr(len(data), length)
	copy(room, data)
	if s.IsASCII() && wtf8.IsASCII(s.String()) {
		return s
	} else if count, valid := wtf8.CountValid(s.String()); valid && count == length {
		return s
	}
	return nil
}

// run decodes a copy of data, which a handler or another thread may change.
func (decode decodeFunc) run(t *object.Thread, data []byte, errors string, final bool) (*object.Str, int, error) {
	in := scratch.Bytes.Borrow()
	in.Items = append(in.Items, data...)
	s, consumed, err := decode(text.View(in.Items), final, handlerNamed(t, errors))
	if err != nil {
		return nil, 0, raise(err)
	}
	defer in.Return()
	if text.StartsWithin(s, in.Items) || 2*len(s) < len(data) {
		return object.NewStr(s), consumed, nil
	}
	return object.ShareStr(s, wtf8.Count(s), len(s)), consumed, nil
}
