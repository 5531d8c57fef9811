// Package io is the module _io: raw files, buffered and text streams, and
// their in-memory counterparts.
//
// Each stream calls the one below it through its Python methods, unless that is
// exactly a built-in class; then it calls the Go code directly. Locks are taken
// from the top layer down, and a text stream's reading lock before its writing lock.
package io

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

const defaultBufferSize = 128 << 10

var unsupportedOperation = object.NewExceptionType("io.UnsupportedOperation", object.OSError).AlsoDerivingFrom(object.ValueError)

var (
	nameClose       = object.Intern("close")
	nameClosed      = object.Intern("closed")
	nameDeallocWarn = object.Intern("_dealloc_warn")
	nameDecode      = object.Intern("decode")
	nameEncode      = object.Intern("encode")
	nameFileno      = object.Intern("fileno")
	nameFlush       = object.Intern("flush")
	nameGetState    = object.Intern("getstate")
	nameIsatty      = object.Intern("isatty")
	nameMode        = object.Intern("mode")
	nameName        = object.Intern("name")
	namePeek        = object.Intern("peek")
	nameRead        = object.Intern("read")
	nameRead1       = object.Intern("read1")
	nameReadable    = object.Intern("readable")
	nameReadAll     = object.Intern("readall")
	nameReadInto    = object.Intern("readinto")
	nameReadLine    = object.Intern("readline")
	nameReset       = object.Intern("reset")
	nameSeek        = object.Intern("seek")
	nameSeekable    = object.Intern("seekable")
	nameSetState    = object.Intern("setstate")
	nameTell        = object.Intern("tell")
	nameTruncate    = object.Intern("truncate")
	nameWritable    = object.Intern("writable")
	nameWrite       = object.Intern("write")
)

func init() {
	object.RegisterModule("_io", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.Const("DEFAULT_BUFFER_SIZE", defaultBufferSize),
			unsupportedOperation, object.BlockingIOError,
			baseType, rawBaseType, bufferedBaseType, textBaseType,
			fileType, readerType, writerType, randomType, pairType,
			textType, newlineDecoderType, bytesIOType, stringIOType,
			bind.F8("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)", open).
				Doc("Open file and return a stream. Raise OSError upon failure."),
			bind.F1("open_code(path)", openCode),
			bind.F2("text_encoding(encoding, stacklevel=2, /)", textEncoding),
		)
		return nil
	})
}
