package compression

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/zstandard"
)

// What a call of a ZstdCompressor ends.
const (
	endNothing = iota
	endBlock
	endFrame
)

type zstdCompressor struct {
	guarded
	stream   *zstandard.Encoder
	lastMode object.Word
}

var (
	zstdError            = object.NewExceptionType("compression.zstd.ZstdError", object.ExceptionType)
	zstdCompressorType   = object.NewType[zstdCompressor]("compression.zstd.ZstdCompressor", object.ObjectType, 0)
	zstdDecompressorType = object.NewType[decompressor]("compression.zstd.ZstdDecompressor", object.ObjectType, 0)
	zstdDialect          = dialect{
		func(err error) error { return zstdError.Errorf("Unable to decompress Zstandard data: %s", err) },
		"Already at the end of a Zstandard frame.", false,
	}
)

func init() {
	object.RegisterModule("_zstd", func(t *object.Thread, m *object.Module) error {
		m.Add(t, zstdError, zstdCompressorType, zstdDecompressorType, dictionaryType,
			bind.F3("train_dict(samples_bytes, samples_sizes, dict_size, /)", trainDictionary),
			bind.F5("finalize_dict(custom_dict_bytes, samples_bytes, samples_sizes, dict_size, compression_level, /)", finalizeDictionary),
			bind.F2("get_param_bounds(parameter, is_compress)", parameterBounds),
			bind.F2("set_parameter_types(c_parameter_type, d_parameter_type)", setParameterTypes),
			bind.F1("get_frame_size(frame_buffer)", frameSize), bind.F1("get_frame_info(frame_buffer)", frameInfo),
			bind.Const("zstd_version", "1.5.7"), bind.Const("zstd_version_number", 10507)) // of the libzstd whose interface this is
		addConstants(t, m, "ZSTD_", []constant{
			{"CLEVEL_DEFAULT", 3}, {"DStreamOutSize", 128 << 10}, {"d_windowLogMax", windowLogMax.key},
			{"fast", 1}, {"dfast", 2}, {"greedy", 3}, {"lazy", 4}, {"lazy2", 5}, {"btlazy2", 6}, {"btopt", 7}, {"btultra", 8}, {"btultra2", 9},
		})
		for _, p := range compressionParameters {
			m.Set(t, "ZSTD_c_"+p.constant, object.Int(p.key))
		}
		return nil
	})
	zstdCompressorType.Define(object.Spec{
		Doc:   "Compresses data that comes in pieces, into one frame after another.",
		Slots: object.Slots{Traverse: holdsNothing},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F4("ZstdCompressor($type, /, level=None, options=None, zstd_dict=None)", newZstdCompressor)),
				bind.F3("compress($self, /, data, mode=0)", compressZstd), bind.F2("flush($self, /, mode=2)", flushZstd),
				bind.F2("set_pledged_input_size($self, size, /)", pledgeSize),
				bind.ReadOnly("last_mode", func(c *zstdCompressor) object.Value { return object.Int(c.lastMode.Load()) }),
				bind.Const("CONTINUE", endNothing), bind.Const("FLUSH_BLOCK", endBlock), bind.Const("FLUSH_FRAME", endFrame),
			}
		},
	})
	defineDecompressor(zstdDecompressorType, func() []object.Member {
		return []object.Member{bind.New(bind.F3("ZstdDecompressor($type, /, zstd_dict=None, options=None)", newZstdDecompressor))}
	})
}

func newZstdCompressor(t *object.Thread, cls *object.Type, level, options, dictionary object.Value) (object.Value, error) {
	o, err := compressionOptions(t, level, options)
	if err == nil {
		err = object.CheckAlloc(1<<o.WindowLog, 2)
	}
	if err == nil {
		o.Dictionary, err = dictionaryOf(t, dictionary, "ZSTD_CDict")
	}
	if err != nil {
		return object.Nil, err
	}
	return (&zstdCompressor{guarded{Header: cls.ObjectHeader()}, zstandard.NewEncoder(o), object.WordOf(endFrame)}).Value(), nil
}

func newZstdDecompressor(t *object.Thread, cls *object.Type, given, options object.Value) (object.Value, error) {
	dictionary, err := dictionaryOf(t, given, "ZSTD_DDict")
	if err != nil {
		return object.Nil, err
	}
	windowLog := zstandard.DefaultMaxWindowLog
	err = eachParameter(t, options, false, func(_, value int) {
		if value != 0 {
			windowLog = value
		}
	})
	return newDecompressor(cls, zstandard.NewDecoder(dictionary, min(1<<windowLog, uint64(t.Runtime.MaxAlloc))), &zstdDialect), err
}

func compressZstd(t *object.Thread, c *zstdCompressor, data []byte, mode int32) (object.Value, error) {
	if mode < endNothing || mode > endFrame {
		return object.Nil, object.ValueError.Errorf("mode argument wrong value, it should be one of " +
			"ZstdCompressor.CONTINUE, ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME.")
	} else if err := c.enter(t); err != nil {
		return object.Nil, err
	}
	defer c.lock.Unlock(t)
	if mode == endFrame && c.lastMode.Load() == endFrame {
		c.stream.Pledged = uint64(len(data))
	}
	if err := c.write(t, data, mode); err != nil {
		c.stream.Abandon()
		c.stream.Output()
		c.lastMode.Store(endFrame)
		return object.Nil, err
	}
	c.lastMode.Store(int(mode))
	return object.NewBytes(c.stream.Output()).Value(), nil
}

func (c *zstdCompressor) write(t *object.Thread, data []byte, mode int32) (err error) {
	explain := func(err error) error { return zstdError.Errorf("Unable to compress Zstandard data: %s", err) }
	if err := feed(t, c.stream, data, explain); err != nil || mode == endNothing {
		return err
	}
	end := c.stream.Flush
	if mode == endFrame {
		end = c.stream.Close
	}
	if working(t, func() { err = end() }); err != nil {
		return explain(err)
	}
	return nil
}

func flushZstd(t *object.Thread, c *zstdCompressor, mode int32) (object.Value, error) {
	if mode != endBlock && mode != endFrame {
		return object.Nil, object.ValueError.Errorf("mode argument wrong value, it should be ZstdCompressor.FLUSH_FRAME or ZstdCompressor.FLUSH_BLOCK.")
	}
	return compressZstd(t, c, nil, mode)
}

func pledgeSize(t *object.Thread, c *zstdCompressor, given object.Value) (_ object.Value, err error) {
	const limit uint64 = zstandard.UnknownSize - 1
	size := uint64(zstandard.UnknownSize)
	if !given.IsNone() {
		if size, err = object.Uint(t, given, 64); object.IsInt(given) && (err != nil || size >= limit) {
			err = object.ValueError.Errorf("size argument should be a positive int less than %d", limit)
		}
	}
	if err == nil {
		err = c.enter(t)
	}
	if err != nil {
		return object.Nil, err
	}
	defer c.lock.Unlock(t)
	if c.lastMode.Load() != endFrame {
		return object.Nil, object.ValueError.Errorf("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
	}
	c.stream.Pledged = size
	return object.None, nil
}

const frameAdvice = "Ensure the frame_buffer argument starts from the beginning of a frame, and its length is not less than"

func frameSize(_ *object.Thread, frame []byte) (object.Value, error) {
	size, err := zstandard.FrameSize(frame)
	if err != nil {
		return object.Nil, zstdError.Errorf("Error when finding the compressed size of a Zstandard frame. %s this complete frame. Zstd error message: %s.", frameAdvice, err)
	}
	return object.Int(size), nil
}

func frameInfo(_ *object.Thread, frame []byte) (object.Value, error) {
	h, err := zstandard.ParseHeader(frame)
	if err != nil {
		return object.Nil, zstdError.Errorf("Error when getting information from the header of a Zstandard frame. %s the frame header (6~18 bytes).", frameAdvice)
	}
	size := object.None
	if h.HasFCS || h.Skippable {
		size = object.Uint64(h.FrameContentSize)
	}
	return object.NewTuple(size, object.Int(int(h.DictionaryID))).Value(), nil
}
