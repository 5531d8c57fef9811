package compression

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xz"
)

const (
	defaultPreset = 6
	extremePreset = 1 << 31
)

var (
	lzmaError            = object.NewExceptionType("_lzma.LZMAError", object.ExceptionType)
	lzmaCompressorType   = object.NewType[compressor]("_lzma.LZMACompressor", object.ObjectType, 0)
	lzmaDecompressorType = object.NewType[decompressor]("_lzma.LZMADecompressor", object.ObjectType, 0)
	lzmaDialect          = dialect{explainLZMA, "Already at end of stream", false}
)

func init() {
	object.RegisterModule("_lzma", func(t *object.Thread, m *object.Module) error {
		m.Add(t, lzmaError, lzmaCompressorType, lzmaDecompressorType,
			bind.F1("is_check_supported(check_id, /)", func(_ *object.Thread, check int32) (object.Value, error) {
				return object.Bool(xz.Check(check).Supported()), nil
			}),
			bind.F1("_encode_filter_properties(filter, /)", encodeFilter),
			bind.F2("_decode_filter_properties(filter_id, encoded_props, /)", decodeFilter))
		addConstants(t, m, "", []constant{
			{"FORMAT_AUTO", int(xz.Auto)}, {"FORMAT_XZ", int(xz.XZ)}, {"FORMAT_ALONE", int(xz.Alone)}, {"FORMAT_RAW", int(xz.Raw)},
			{"CHECK_NONE", int(xz.NoCheck)}, {"CHECK_CRC32", int(xz.CRC32)}, {"CHECK_CRC64", int(xz.CRC64)}, {"CHECK_SHA256", int(xz.SHA256)},
			{"CHECK_ID_MAX", int(xz.MaxCheck)}, {"CHECK_UNKNOWN", int(xz.UnknownCheck)},
			{"FILTER_LZMA1", xz.LZMA1}, {"FILTER_LZMA2", xz.LZMA2}, {"FILTER_DELTA", xz.Delta}, {"FILTER_X86", xz.X86}, {"FILTER_IA64", xz.IA64},
			{"FILTER_ARM", xz.ARM}, {"FILTER_ARMTHUMB", xz.ARMThumb}, {"FILTER_SPARC", xz.SPARC}, {"FILTER_POWERPC", xz.PowerPC},
			{"MF_HC3", 3}, {"MF_HC4", 4}, {"MF_BT2", 18}, {"MF_BT3", 19}, {"MF_BT4", 20}, {"MODE_FAST", 1}, {"MODE_NORMAL", 2},
			{"PRESET_DEFAULT", defaultPreset}, {"PRESET_EXTREME", extremePreset},
		})
		return nil
	})
	defineCompressor(lzmaCompressorType, func() bind.Def {
		return bind.F5("LZMACompressor($type, /, format=1, check=-1, preset=None, filters=None)", newLZMACompressor)
	})
	defineDecompressor(lzmaDecompressorType, func() []object.Member {
		return []object.Member{
			bind.New(bind.F4("LZMADecompressor($type, /, format=0, memlimit=None, filters=None)", newLZMADecompressor)),
			attribute("check", func(d *decompressor) object.Value { return object.Int(int(d.stream.(*xz.Decoder).Check)) }),
		}
	})
}

type constant struct {
	name  string
	value int
}

func addConstants(t *object.Thread, m *object.Module, prefix string, constants []constant) {
	for _, c := range constants {
		m.Set(t, prefix+c.name, object.Int(c.value))
	}
}

func explainLZMA(err error) error {
	message, known := map[error]string{
		xz.ErrFormat: "Input format not supported by decoder", xz.ErrCorrupt: "Corrupt input data", xz.ErrOptions: "Invalid or unsupported options",
		xz.ErrCheck: "Unsupported integrity check", xz.ErrMemory: "Memory usage limit exceeded",
	}[err]
	if !known {
		message = "Internal error: " + err.Error()
	}
	return lzmaError.Errorf("%s", message)
}

func presetFilter(t *object.Thread, preset object.Value) (f xz.Filter, known bool, err error) {
	if preset.IsNilOrNone() {
		return xz.Preset(defaultPreset), true, nil
	}
	level, err := object.Uint(t, preset, 32)
	if level &^= extremePreset; err != nil || level > 9 {
		return f, false, err
	}
	return xz.Preset(uint32(level)), true, nil
}

func parseFilter(t *object.Thread, spec object.Value) (f xz.Filter, err error) {
	if spec.Type().Slots().GetItem == nil {
		return f, object.TypeError.Errorf("Filter specifier must be a dict or dict-like object")
	}
	id, err := object.LookupItem(t, spec, object.Intern("id").Value())
	if err != nil {
		return f, err
	} else if id.IsNil() {
		return f, object.ValueError.Errorf("Filter specifier must have an \"id\" entry")
	} else if f.ID, err = object.Uint(t, id, 64); err != nil {
		return f, err
	}
	var hint uint32 // for a search that the encoder has no choice of
	switch {
	case f.Compresses():
		if f, err = presetOfSpec(t, spec, f.ID); err != nil {
			return f, err
		}
		err = readOptions(t, spec, "LZMA", map[string]*uint32{
			"dict_size": &f.DictionarySize, "lc": &f.LC, "lp": &f.LP, "pb": &f.PB, "preset": &hint, "mode": &hint, "nice_len": &hint, "mf": &hint, "depth": &hint,
		})
	case f.ID == xz.Delta:
		f.Distance = 1
		err = readOptions(t, spec, "delta", map[string]*uint32{"dist": &f.Distance})
	case f.Branches():
		err = readOptions(t, spec, "BCJ", map[string]*uint32{"start_offset": &f.StartOffset})
	default:
		err = object.ValueError.Errorf("Invalid filter ID: %d", f.ID)
	}
	return f, err
}

func presetOfSpec(t *object.Thread, spec object.Value, id uint64) (xz.Filter, error) {
	preset, err := object.LookupItem(t, spec, object.Intern("preset").Value())
	if err != nil {
		return xz.Filter{}, err
	}
	f, known, err := presetFilter(t, preset)
	if f.ID = id; err == nil && !known {
		err = object.Raisef(t, lzmaError, "Invalid compression preset: %v", preset)
	}
	return f, err
}

func readOptions(t *object.Thread, spec object.Value, kind string, options map[string]*uint32) error {
	err := object.EachItem(t, spec, func(key, v object.Value) error {
		name, ok := object.AsStr(key)
		if ok && name.String() == "id" {
			return nil
		} else if !ok || options[name.String()] == nil {
			return object.KeyErrorFor(key)
		}
		n, err := object.Uint(t, v, 32)
		*options[name.String()] = uint32(n)
		return err
	})
	if object.ErrorIs(err, object.ExceptionType) {
		return object.ValueError.Errorf("Invalid filter specifier for %s filter", kind)
	}
	return err
}

func parseChain(t *object.Thread, specs object.Value) ([]xz.Filter, error) {
	if !object.IsSequence(specs) {
		return nil, object.TypeError.Errorf("%s is not a sequence", specs.TypeName())
	}
	count, err := object.Len(t, specs)
	if err != nil {
		return nil, err
	} else if count > xz.MaxFilters {
		return nil, object.ValueError.Errorf("Too many filters - liblzma supports a maximum of %d", xz.MaxFilters)
	}
	chain := make([]xz.Filter, count)
	for i := range chain {
		spec, err := object.GetItem(t, specs, object.Int(i))
		if err == nil {
			chain[i], err = parseFilter(t, spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return chain, nil
}

func errNoFilters() error { return object.ValueError.Errorf("Must specify filters for FORMAT_RAW") }

func errContainer(format xz.Format) error {
	return object.ValueError.Errorf("Invalid container format: %d", format)
}

func compressionChain(t *object.Thread, format xz.Format, preset, filters object.Value) ([]xz.Filter, error) {
	switch {
	case !preset.IsNone() && !filters.IsNone():
		return nil, object.ValueError.Errorf("Cannot specify both preset and filter chain")
	case format < xz.XZ || format > xz.Raw:
		return nil, errContainer(format)
	case !filters.IsNone():
		chain, err := parseChain(t, filters)
		if err == nil && format == xz.Alone && (len(chain) != 1 || chain[0].ID != xz.LZMA1) {
			err = object.ValueError.Errorf("Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter")
		}
		return chain, err
	case format == xz.Raw:
		return nil, errNoFilters()
	}
	f, known, err := presetFilter(t, preset)
	if err == nil && !known {
		err = explainLZMA(xz.ErrOptions)
	} else if format == xz.Alone {
		f.ID = xz.LZMA1
	}
	return []xz.Filter{f}, err
}

func newLZMACompressor(t *object.Thread, cls *object.Type, container, checkID int32, preset, filters object.Value) (object.Value, error) {
	format, check := xz.Format(container), xz.Check(checkID)
	switch {
	case check == -1 && format == xz.XZ:
		check = xz.CRC64
	case check == -1:
		check = xz.NoCheck
	case check != xz.NoCheck && format != xz.XZ:
		return object.Nil, object.ValueError.Errorf("Integrity checks are only supported by FORMAT_XZ")
	}
	chain, err := compressionChain(t, format, preset, filters)
	if err != nil {
		return object.Nil, err
	}
	if n := len(chain); n > 0 && t.Runtime.MaxAlloc < object.MaxAlloc {
		const tablesPerByte = 6 // a smaller dictionary suits every reader of the one that was asked for
		chain[n-1].DictionarySize = min(chain[n-1].DictionarySize, uint32(min(t.Runtime.MaxAlloc/tablesPerByte, math.MaxUint32)))
	}
	stream, err := xz.NewEncoder(format, check, chain)
	if err != nil {
		return object.Nil, explainLZMA(err)
	}
	return newCompressor(cls, stream, explainLZMA), nil
}

func newLZMADecompressor(t *object.Thread, cls *object.Type, container int32, memory, filters object.Value) (_ object.Value, err error) {
	var chain []xz.Filter
	format, limit := xz.Format(container), uint64(math.MaxUint64)
	switch {
	case format == xz.Raw && !memory.IsNone():
		err = object.ValueError.Errorf("Cannot specify memory limit with FORMAT_RAW")
	case format == xz.Raw && filters.IsNone():
		err = errNoFilters()
	case format == xz.Raw:
		chain, err = parseChain(t, filters)
	case !filters.IsNone():
		err = object.ValueError.Errorf("Cannot specify filters except with FORMAT_RAW")
	case format < xz.Auto || format > xz.Raw:
		err = errContainer(format)
	case !memory.IsNone():
		limit, err = object.Uint(t, memory, 64)
	}
	if err != nil {
		return object.Nil, err
	}
	stream, err := xz.NewDecoder(format, chain, min(limit, uint64(t.Runtime.MaxAlloc)))
	if err != nil {
		return object.Nil, explainLZMA(err)
	}
	return newDecompressor(cls, stream, &lzmaDialect), nil
}

func encodeFilter(t *object.Thread, spec object.Value) (object.Value, error) {
	f, err := parseFilter(t, spec)
	if err != nil {
		return object.Nil, err
	}
	properties, err := f.Properties()
	if err != nil {
		return object.Nil, explainLZMA(err)
	}
	return object.NewBytes(properties).Value(), nil
}

func decodeFilter(t *object.Thread, kind object.Value, properties []byte) (object.Value, error) {
	id, err := object.Uint(t, kind, 64)
	if err != nil {
		return object.Nil, err
	}
	f, err := xz.ParseFilter(id, properties)
	if err != nil {
		return object.Nil, explainLZMA(err)
	}
	spec := object.NewDict(t)
	spec.SetStr(t, object.Intern("id"), object.Uint64(id))
	show := func(present bool, name string, value uint32) {
		if present {
			spec.SetStr(t, object.Intern(name), object.Int(int(value)))
		}
	}
	show(id == xz.LZMA1, "lc", f.LC)
	show(id == xz.LZMA1, "lp", f.LP)
	show(id == xz.LZMA1, "pb", f.PB)
	show(f.Compresses(), "dict_size", f.DictionarySize)
	show(id == xz.Delta, "dist", f.Distance)
	show(f.StartOffset != 0, "start_offset", f.StartOffset)
	return spec.Value(), nil
}
