package compression

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/zstandard"
)

// The ways to use a dictionary. Only the last differs here.
const (
	asDigested = iota
	asUndigested
	asPrefix
)

type dictionary struct {
	object.Header
	content       *object.Bytes
	whole, prefix *zstandard.Dictionary
}

var dictionaryType = object.NewType[dictionary]("compression.zstd.ZstdDict", object.ObjectType, 0)

func init() {
	use := func(name string, way int) bind.Attr {
		return bind.ReadOnly(name, func(d *dictionary) object.Value { return object.NewTuple(d.Value(), object.Int(way)).Value() })
	}
	dictionaryType.Define(object.Spec{
		Doc: "A Zstandard dictionary, which any number of compressors and decompressors can share.",
		Slots: object.Slots{
			Traverse: holdsNothing,
			Len: func(_ *object.Thread, v object.Value) (int, error) {
				return object.Unchecked[dictionary](v).content.Len(), nil
			},
			Repr: func(_ *object.Thread, v object.Value) (object.Value, error) {
				content := object.Unchecked[dictionary](v).content.Bytes()
				return object.NewStr(fmt.Sprintf("<ZstdDict dict_id=%d dict_size=%d>", zstandard.ID(content), len(content))).Value(), nil
			},
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("ZstdDict($type, dict_content, /, *, is_raw=False)", newDictionary)),
				bind.ReadOnly("dict_content", func(d *dictionary) object.Value { return d.content.Value() }),
				bind.ReadOnly("dict_id", func(d *dictionary) object.Value { return object.Int(int(zstandard.ID(d.content.Bytes()))) }),
				use("as_digested_dict", asDigested), use("as_undigested_dict", asUndigested), use("as_prefix", asPrefix),
			}
		},
	})
}

func newDictionary(_ *object.Thread, cls *object.Type, data []byte, raw bool) (object.Value, error) {
	content := object.NewBytes(data)
	if data = content.Bytes(); len(data) < 8 {
		return object.Nil, object.ValueError.Errorf("Zstandard dictionary content too short (must have at least eight bytes)")
	} else if !raw && zstandard.ID(data) == 0 {
		return object.Nil, object.ValueError.Errorf("invalid Zstandard dictionary")
	}
	return (&dictionary{cls.ObjectHeader(), content, zstandard.NewDictionary(data, false), zstandard.NewDictionary(data, true)}).Value(), nil
}

// dictionaryOf converts the argument zstd_dict. kind is what libzstd would make of it.
func dictionaryOf(t *object.Thread, v object.Value, kind string) (_ *zstandard.Dictionary, err error) {
	way := int32(asDigested)
	if v.IsNone() {
		return nil, nil
	} else if pair, ok := object.ExactTuple(v); ok && pair.Len() == 2 && pair.At(0).Is(dictionaryType) && object.IsInt(pair.At(1)) {
		if way, err = bind.Int32(t, pair.At(1)); err != nil {
			return nil, err
		}
		v = pair.At(0)
	}
	switch d, ok := object.Cast[dictionary](v, dictionaryType); {
	case !ok || way < asDigested || way > asPrefix:
		return nil, object.TypeError.Errorf("zstd_dict argument should be a ZstdDict object.")
	case way == asPrefix:
		return d.prefix, nil
	case d.whole.Verify() != nil:
		return nil, zstdError.Errorf("Failed to create a %s instance from Zstandard dictionary content.", kind)
	default:
		return d.whole, nil
	}
}

func splitSamples(t *object.Thread, joined *object.Bytes, sizes *object.Tuple, dictionarySize int) (samples [][]byte, err error) {
	if dictionarySize <= 0 {
		return nil, object.ValueError.Errorf("dict_size argument should be positive number.")
	}
	rest := joined.Bytes()
	for _, v := range sizes.Items() {
		size, err := object.Size(t, v, nil)
		if err != nil {
			return nil, err
		} else if size < 0 || size > len(rest) {
			break
		}
		samples, rest = append(samples, rest[:size:size]), rest[size:]
	}
	if len(rest) > 0 || len(samples) < sizes.Len() {
		return nil, object.ValueError.Errorf("The samples size tuple doesn't match the concatenation's size.")
	}
	return samples, nil
}

func trainDictionary(t *object.Thread, joined *object.Bytes, sizes *object.Tuple, size int) (object.Value, error) {
	samples, err := splitSamples(t, joined, sizes, size)
	if err != nil {
		return object.Nil, err
	}
	return build(t, "train", func() ([]byte, error) {
		return zstandard.Train(samples, min(size, joined.Len()+zstandard.MinDictionarySize))
	})
}

func finalizeDictionary(t *object.Thread, content, joined *object.Bytes, sizes *object.Tuple, size int, level int32) (object.Value, error) {
	samples, err := splitSamples(t, joined, sizes, size)
	if err != nil {
		return object.Nil, err
	}
	return build(t, "finalize", func() ([]byte, error) { return zstandard.Finalize(content.Bytes(), samples, size, int(level)) })
}

func build(t *object.Thread, verb string, job func() ([]byte, error)) (_ object.Value, err error) {
	var made []byte
	if working(t, func() { made, err = job() }); err != nil {
		return object.Nil, zstdError.Errorf("Unable to %s the Zstandard dictionary: %s", verb, err)
	}
	return object.NewBytes(made).Value(), nil
}
