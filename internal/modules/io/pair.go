package io

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// pair is a BufferedRWPair.
type pair struct {
	stream
	reader, writer object.Field
}

var pairType = object.NewType[pair]("_io.BufferedRWPair", bufferedBaseType, object.Subclassable)

func init() {
	pairType.Define(object.Spec{Doc: "A buffered reader and writer object together.", Members: func() []object.Member {
		members := []object.Member{
			bind.Init(bind.F4("BufferedRWPair($self, reader, writer, buffer_size=131072, /)", pairInit)),
			bind.F1("close($self, /)", pairClose),
			bind.F1("isatty($self, /)", pairIsTerminal),
			bind.Getter("closed", func(t *object.Thread, p *pair) (object.Value, error) {
				if writer := p.writer.Load(); !writer.IsNil() {
					return object.GetAttr(t, writer, nameClosed)
				}
				return object.Nil, object.RuntimeError.Errorf("the BufferedRWPair object is being garbage-collected")
			}),
		}
		for name := range strings.FieldsSeq("read peek read1 readinto readinto1 readable") {
			members = append(members, pairMethod(name, func(p *pair) *object.Field { return &p.reader }))
		}
		for name := range strings.FieldsSeq("write flush writable") {
			members = append(members, pairMethod(name, func(p *pair) *object.Field { return &p.writer }))
		}
		return members
	}})
}

func pairMethod(name string, side func(*pair) *object.Field) bind.Def {
	method := object.Intern(name)
	return bind.F2(name+"($self, /, *args)", func(t *object.Thread, p *pair, args *object.Tuple) (object.Value, error) {
		return callSide(t, side(p), method, args.Items()...)
	})
}

func callSide(t *object.Thread, side *object.Field, method *object.Str, args ...object.Value) (object.Value, error) {
	if target := side.Load(); !target.IsNil() {
		return object.CallMethod(t, target, method, args...)
	}
	return object.Nil, errUninitialized()
}

func pairInit(t *object.Thread, p *pair, rawReader, rawWriter object.Value, size int) (object.Value, error) {
	if err := requireReadable(t, rawReader); err != nil {
		return object.Nil, err
	}
	if err := requireWritable(t, rawWriter); err != nil {
		return object.Nil, err
	}
	reader, err := object.Call(t, readerType.Value(), rawReader, object.Int(size))
	if err != nil {
		return object.Nil, err
	}
	writer, err := object.Call(t, writerType.Value(), rawWriter, object.Int(size))
	if err == nil {
		p.reader.Store(reader)
		p.writer.Store(writer)
	}
	return orNone(err)
}

func pairClose(t *object.Thread, p *pair) (object.Value, error) {
	_, writerErr := callSide(t, &p.writer, nameClose)
	if _, err := callSide(t, &p.reader, nameClose); err != nil {
		return object.Nil, object.WithContext(err, writerErr)
	}
	return orNone(writerErr)
}

func pairIsTerminal(t *object.Thread, p *pair) (object.Value, error) {
	if result, err := callSide(t, &p.writer, nameIsatty); err != nil || result != object.Bool(false) {
		return result, err
	}
	return callSide(t, &p.reader, nameIsatty)
}
