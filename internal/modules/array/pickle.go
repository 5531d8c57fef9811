package array

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

const reconstructorName = "_array_reconstructor"

// machineFormats lists the encodings of items by the number that a pickle
// records: a struct code in standard size, or 'u' for UTF-16 and 'w' for UTF-32.
// From the third on, little- and big-endian alternate.
const machineFormats = "BbHHhhIIiiQQqqffdduuww"

func isBigEndian(format int) bool { return format > 1 && format%2 == 1 }

// machineFormatOf returns the number of a native item's encoding.
func machineFormatOf(item binfmt.Item) int {
	code := strings.NewReplacer("l", "q", "L", "Q", "u", "w").Replace(string(rune(item.Code)))
	return strings.Index(machineFormats, code)
}

func reduce(t *object.Thread, a *array, protocol object.Value) (object.Value, error) {
	if !object.IsInt(protocol) {
		return object.Nil, object.TypeError.Errorf("__reduce_ex__ argument should be an integer")
	}
	state, err := object.LookupAttr(t, a.Value(), object.Intern("__dict__"))
	if err != nil {
		return object.Nil, err
	}
	if n, _ := object.Size(t, protocol, nil); n < 3 {
		items, err := toList(t, a)
		if err != nil {
			return object.Nil, err
		}
		return object.NewTuple(a.Type().Value(), object.NewTuple(a.typeCode(), items).Value(), state.OrNone()).Value(), nil
	}
	reconstructor, err := object.ImportFrom(t, "array", reconstructorName)
	if err != nil {
		return object.Nil, err
	}
	data, _ := toBytes(t, a)
	args := object.NewTuple(a.Type().Value(), a.typeCode(), object.Int(machineFormatOf(a.item)), data)
	return object.NewTuple(reconstructor, args.Value(), state.OrNone()).Value(), nil
}

func reconstruct(t *object.Thread, clsValue, codeValue object.Value, format int32, items object.Value) (object.Value, error) {
	code, err := character(codeValue, reconstructorName+"() argument 2")
	cls, isType := object.AsType(clsValue)
	item, known := itemFor(code)
	data, isBytes := object.AsBytes(items)
	switch {
	case err != nil:
		return object.Nil, err
	case !isType:
		return object.Nil, object.TypeError.Errorf("first argument must be a type object, not %s", clsValue.TypeName())
	case !cls.IsSubtype(arrayType) || cls.StaticBase() != arrayType:
		return object.Nil, object.TypeError.Errorf("%s is not a subtype of %s", cls.Name(), arrayType.Name())
	case !known:
		return object.Nil, object.ValueError.Errorf("second argument must be a valid type code")
	case uint(format) >= uint(len(machineFormats)):
		return object.Nil, object.ValueError.Errorf("third argument must be a valid machine format code.")
	case !isBytes:
		return object.Nil, object.TypeError.Errorf("fourth argument should be bytes, not %s", items.TypeName())
	}
	if int(format) != machineFormatOf(item) {
		if item, items, err = decodeForeign(t, item, int(format), data.Bytes()); err != nil {
			return object.Nil, err
		}
	}
	a := newArray(t, cls, item, nil)
	return a.Value(), a.initialize(t, items)
}

// decodeForeign reads the items that another kind of machine pickled. Ints keep
// the size that they had there.
func decodeForeign(t *object.Thread, item binfmt.Item, format int, data []byte) (binfmt.Item, object.Value, error) {
	code := machineFormats[format]
	if code == 'u' || code == 'w' {
		encodings := []string{"utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"}
		text, err := decodeText(t, data, encodings[format-strings.IndexByte(machineFormats, 'u')], "surrogatepass")
		return item, text, err
	}
	foreign, _ := binfmt.Standard(code, isBigEndian(format))
	if len(data)%int(foreign.Size) != 0 {
		return item, object.Nil, partialItem()
	}
	if foreign.Kind != binfmt.Float {
		item, _ = binfmt.Native(code)
	}
	list := object.NewList(t)
	for encoded := range slices.Chunk(data, int(foreign.Size)) {
		list.Append(t, object.UnpackItem(foreign, encoded))
	}
	return item, list.Value(), nil
}
