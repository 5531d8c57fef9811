package compression

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bzip"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	bz2CompressorType   = object.NewType[compressor]("_bz2.BZ2Compressor", object.ObjectType, 0)
	bz2DecompressorType = object.NewType[decompressor]("_bz2.BZ2Decompressor", object.ObjectType, 0)
	bz2Dialect          = dialect{explainBz2, "End of stream already reached", true}
)

func init() {
	object.RegisterModule("_bz2", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bz2CompressorType, bz2DecompressorType)
		return nil
	})
	defineCompressor(bz2CompressorType, func() bind.Def { return bind.F2("BZ2Compressor($type, compresslevel=9, /)", newBz2Compressor) })
	defineDecompressor(bz2DecompressorType, func() []object.Member {
		return []object.Member{bind.New(bind.F1("BZ2Decompressor($type, /)", func(_ *object.Thread, cls *object.Type) (object.Value, error) {
			return newDecompressor(cls, bzip.NewDecoder(), &bz2Dialect), nil
		}))}
	})
}

func explainBz2(error) error { return object.OSError.Errorf("Invalid data stream") }

func newBz2Compressor(_ *object.Thread, cls *object.Type, level int32) (object.Value, error) {
	if level < 1 || level > 9 {
		return object.Nil, object.ValueError.Errorf("compresslevel must be between 1 and 9")
	}
	return newCompressor(cls, bzip.NewEncoder(int(level)), explainBz2), nil
}
