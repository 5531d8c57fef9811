// Package tokenize is the module _tokenize, which shows the parser's tokens.
package tokenize

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

const filename = "<string>"

type iterator struct {
	object.Header
	readLine object.Value
	encoding string // "" if lines are strs

	mutex     sched.Mutex
	user      object.Ref[object.Thread] // the holder of mutex
	tokenizer *syntax.Tokenizer
	lines     *object.Str // shared by the tokens of a line
}

var iteratorType = object.NewType[iterator]("_tokenize.TokenizerIter", object.ObjectType, 0)

func init() {
	iteratorType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: next},
		Members: func() []object.Member {
			return []object.Member{bind.New(bind.F4("tokenizeriter($type, readline, /, *, extra_tokens, encoding=?)", newIterator))}
		},
	})
	object.RegisterModule("_tokenize", func(t *object.Thread, m *object.Module) error {
		m.Add(t, iteratorType)
		return nil
	})
}

func newIterator(t *object.Thread, cls *object.Type, readLine object.Value, extraTokens bool, encoding string) (object.Value, error) {
	it := object.New[iterator](t, cls)
	it.readLine, it.encoding, it.lines = readLine, encoding, object.EmptyStr
	it.tokenizer = syntax.NewTokenizer(it.nextLine, extraTokens, it.warn)
	return it.Value(), nil
}

func (it *iterator) warn(w syntax.Warning) error { return frontend.Warner(it.user.Load(), filename)(w) }

func (it *iterator) nextLine() (string, error) {
	t := it.user.Load()
	v, err := object.Call(t, it.readLine)
	if object.ErrorIs(err, object.StopIteration) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	line, ok := object.AsStr(v)
	if it.encoding != "" {
		data, ok := object.AsBytes(v)
		if !ok {
			return "", object.TypeError.Errorf("readline() returned a non-bytes object")
		}
		if line, err = object.Hooks.Decode(t, data.Bytes(), it.encoding, "replace"); err != nil {
			return "", err
		}
	} else if !ok {
		return "", object.TypeError.Errorf("readline() returned a non-string object")
	}
	return frontend.Text(t, line)
}

func next(t *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[iterator](v)
	if it.user.Load() == t {
		return object.Nil, object.RuntimeError.Errorf("tokenizer is already running")
	}
	it.mutex.Lock(&t.Thread)
	defer it.mutex.Unlock()
	it.user.Store(t)
	defer it.user.Store(nil)
	token, ok, err := it.tokenizer.Next()
	if !ok {
		return object.Nil, frontend.Raise(t, err, filename)
	}
	if it.lines.String() != token.Lines {
		it.lines = object.NewStr(token.Lines)
	}
	return object.NewTuple(object.Int(token.Type), object.NewStr(token.Text).Value(),
		position(token.Line, token.Col), position(token.EndLine, token.EndCol), it.lines.Value()).Value(), nil
}

func position(line, col int32) object.Value {
	return object.NewTuple(object.Int(int(line)), object.Int(int(col))).Value()
}
