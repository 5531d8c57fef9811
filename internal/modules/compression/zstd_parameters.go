package compression

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/zstandard"
)

// A parameter is an option of libzstd. Zero is always allowed, and means the default.
type parameter struct {
	key            int
	constant, name string
	least, most    int
}

// The parameters that have an effect. The others tune searches that the encoder has no choice of.
const (
	levelKey        = 100
	windowLogKey    = 101
	contentSizeKey  = 200
	checksumKey     = 201
	dictionaryIDKey = 202
)

var (
	compressionParameters = []parameter{
		{levelKey, "compressionLevel", "compression_level", -131072, 22},
		{windowLogKey, "windowLog", "window_log", 10, 31},
		{102, "hashLog", "hash_log", 6, 30},
		{103, "chainLog", "chain_log", 6, 30},
		{104, "searchLog", "search_log", 1, 30},
		{105, "minMatch", "min_match", 3, 7},
		{106, "targetLength", "target_length", 0, 131072},
		{107, "strategy", "strategy", 1, 9},
		{160, "enableLongDistanceMatching", "enable_long_distance_matching", 0, 2},
		{161, "ldmHashLog", "ldm_hash_log", 6, 30},
		{162, "ldmMinMatch", "ldm_min_match", 4, 4096},
		{163, "ldmBucketSizeLog", "ldm_bucket_size_log", 1, 8},
		{164, "ldmHashRateLog", "ldm_hash_rate_log", 0, 25},
		{contentSizeKey, "contentSizeFlag", "content_size_flag", 0, 1},
		{checksumKey, "checksumFlag", "checksum_flag", 0, 1},
		{dictionaryIDKey, "dictIDFlag", "dict_id_flag", 0, 1},
		{400, "nbWorkers", "nb_workers", 0, 256},
		{401, "jobSize", "job_size", 0, 1 << 30},
		{402, "overlapLog", "overlap_log", 0, 9},
	}
	windowLogMax = parameter{100, "windowLogMax", "window_log_max", 10, 31}

	// parameterTypes holds the library's enumerations, for compression and for decompression.
	parameterTypes = object.NewPerRuntime[[2]object.Ref[object.Type]]()
)

func setParameterTypes(t *object.Thread, compression, decompression *object.Type) (object.Value, error) {
	parameterTypes.Get(t)[0].Store(compression)
	parameterTypes.Get(t)[1].Store(decompression)
	return object.None, nil
}

func findParameter(key int32, compressing bool) (p parameter, direction string, ok bool) {
	if !compressing {
		return windowLogMax, "decompression", int(key) == windowLogMax.key
	}
	i := slices.IndexFunc(compressionParameters, func(p parameter) bool { return p.key == int(key) })
	return compressionParameters[max(i, 0)], "compression", i >= 0
}

func parameterBounds(_ *object.Thread, key int32, compressing bool) (object.Value, error) {
	p, direction, ok := findParameter(key, compressing)
	if !ok {
		return object.Nil, zstdError.Errorf("Unable to get zstd %s parameter bounds: Unsupported parameter", direction)
	}
	return object.NewTuple(object.Int(p.least), object.Int(p.most)).Value(), nil
}

func eachParameter(t *object.Thread, options object.Value, compressing bool, set func(key, value int)) error {
	owner, foreign, foreignName := "ZstdDecompressor", parameterTypes.Get(t)[0].Load(), "CompressionParameter"
	if compressing {
		owner, foreign, foreignName = "ZstdCompressor", parameterTypes.Get(t)[1].Load(), "DecompressionParameter"
	}
	d, ok := object.AsDict(options)
	if options.IsNone() {
		return nil
	} else if !ok {
		return bind.WrongType(owner+"() argument 'options'", "dict", options)
	}
	for k, v := range d.All {
		if _, direction, _ := findParameter(0, compressing); k.Type() == foreign {
			return object.TypeError.Errorf("%s options dictionary key must not be a %s attribute", direction, foreignName)
		}
		key, err := bind.Int32(t, k)
		if err != nil {
			return err
		}
		value, err := bind.Int32(t, v)
		if err == nil {
			err = checkParameter(key, int(value), compressing)
		}
		if err != nil {
			return err
		}
		set(int(key), int(value))
	}
	return nil
}

func checkParameter(key int32, value int, compressing bool) error {
	switch p, direction, ok := findParameter(key, compressing); {
	case !ok:
		return object.ValueError.Errorf("invalid %s parameter 'unknown parameter (key %d)'", direction, key)
	case value == 0, p.least <= value && value <= p.most, key >= contentSizeKey: // libzstd clamps those
		return nil
	case compressing && key == levelKey:
		return object.ValueError.Errorf("illegal compression level %d; the valid range is [%d, %d]", value, p.least, p.most)
	default:
		return object.ValueError.Errorf("%s parameter '%s' received an illegal value %d; the valid range is [%d, %d]", direction, p.name, value, p.least, p.most)
	}
}

func compressionOptions(t *object.Thread, level, options object.Value) (o zstandard.Options, err error) {
	switch {
	case level.IsNone():
	case !options.IsNone():
		return o, object.TypeError.Errorf("Only one of level or options should be used.")
	case !object.IsInt(level):
		return o, object.TypeError.Errorf("invalid type for level, expected int")
	default:
		n, err := bind.Int32(t, level)
		if p, _, _ := findParameter(levelKey, true); err != nil {
			return o, object.ValueError.Errorf("illegal compression level; the valid range is [%d, %d]", p.least, p.most)
		}
		return zstandard.Options{Level: int(n)}, checkParameter(levelKey, int(n), true)
	}
	err = eachParameter(t, options, true, func(key, value int) {
		switch key {
		case levelKey:
			o.Level = value
		case windowLogKey:
			o.WindowLog = value
		case contentSizeKey:
			o.OmitSize = value == 0
		case checksumKey:
			o.Checksum = value != 0
		case dictionaryIDKey:
			o.OmitDictionaryID = value == 0
		}
	})
	return o, err
}
