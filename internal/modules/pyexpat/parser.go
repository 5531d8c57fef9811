package pyexpat

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlinput"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

// parser is an xmlparser. All but its Fields are guarded by lock.
type parser struct {
	object.Header
	handlers [xmlpush.NumEvents]object.Field
	intern   object.Field // a dict or None

	lock   *object.ReentrantLock // shared with the parsers of external entities
	core   *xmlpush.Parser
	thread *object.Thread // set while parsing

	orderedAttributes, specifiedAttributes, bufferText bool
	bufferSize                                         int
	buffered                                           []byte
	recentNames                                        [32]*object.Str
}

var parserType = object.NewType[parser]("pyexpat.xmlparser", object.ObjectType, 0)

func init() {
	parserType.Define(object.Spec{
		Doc:     "An XML parser that calls its handlers as it is fed.",
		Slots:   object.Slots{Traverse: traverse},
		Members: func() []object.Member { return slices.Concat(methods(), settings(), handlerAttributes()) },
	})
}

func traverse(v object.Value, visit func(object.Value)) {
	p := object.Unchecked[parser](v)
	visit(p.intern.Load())
	for i := range p.handlers {
		if handler := p.handlers[i].Load(); !handler.IsNil() {
			visit(handler)
		}
	}
}

// locked makes a method of a function that needs the parser to itself.
func locked[A any](run func(*object.Thread, *parser, A) (object.Value, error)) func(*object.Thread, *parser, A) (object.Value, error) {
	return func(t *object.Thread, p *parser, arg A) (object.Value, error) {
		p.lock.MustLock(t)
		defer p.lock.Unlock(t)
		return run(t, p, arg)
	}
}

// query is locked for a function that only reads.
func query(get func(*parser) object.Value) func(*object.Thread, *parser) (object.Value, error) {
	return func(t *object.Thread, p *parser) (object.Value, error) {
		p.lock.MustLock(t)
		defer p.lock.Unlock(t)
		return get(p), nil
	}
}

func methods() []object.Member {
	return []object.Member{
		bind.F3("Parse($self, data, isfinal=False, /)", parse),
		bind.F2("ParseFile($self, file, /)", parseFile),
		bind.F3("ExternalEntityParserCreate($self, context, encoding=?, /)", createChild),
		bind.F1("GetInputContext($self, /)", query(func(p *parser) object.Value {
			if p.thread == nil {
				return object.None
			}
			return object.NewBytesFromString(p.core.Context()).Value()
		})),
	}
}

func optionalText(v object.Value, what string) (xmlpush.Optional, error) {
	if s, ok := object.AsStr(v); ok {
		return xmlpush.Some(s.String()), nil
	} else if !v.IsNone() {
		return xmlpush.Optional{}, bind.WrongType(what, "str or None", v)
	}
	return xmlpush.Optional{}, nil
}

func createParser(t *object.Thread, encodingValue, separatorValue, intern object.Value) (object.Value, error) {
	encoding, err := optionalText(encodingValue, "ParserCreate() argument 'encoding'")
	separator, separatorErr := optionalText(separatorValue, "ParserCreate() argument 'namespace_separator'")
	switch err = cmp.Or(err, separatorErr); {
	case err != nil:
		return object.Nil, err
	case len(separator.Text) > 1:
		return object.Nil, object.ValueError.Errorf("namespace_separator must be at most one character, omitted, or None")
	case intern.IsNil():
		intern = object.NewDict(t).Value()
	case !intern.IsNone() && !intern.IsA(object.DictType):
		return object.Nil, object.TypeError.Errorf("intern must be a dictionary")
	}
	p := &parser{Header: parserType.ObjectHeader(), intern: object.FieldOf(intern), lock: new(object.ReentrantLock), bufferSize: 8192}
	p.core = xmlpush.New(p, encoding.Text, separator)
	return p.Value(), nil
}

func createChild(t *object.Thread, p *parser, contextValue object.Value, encoding string) (object.Value, error) {
	context, err := optionalText(contextValue, "ExternalEntityParserCreate() argument 1")
	if err != nil {
		return object.Nil, err
	}
	p.lock.MustLock(t)
	defer p.lock.Unlock(t)
	child := *p
	child.thread, child.buffered = nil, nil
	child.core = p.core.Child(&child, encoding, !context.Present)
	return child.Value(), nil
}

func parse(t *object.Thread, p *parser, data object.Value, final bool) (object.Value, error) {
	piece, err := xmlinput.PieceOf(t, data)
	if err != nil {
		return object.Nil, err
	}
	return object.Int(1), p.feed(t, piece, final)
}

func (p *parser) feed(t *object.Thread, piece xmlinput.Piece, final bool) error {
	p.lock.MustLock(t)
	defer p.lock.Unlock(t)
	if p.thread != nil {
		return object.RuntimeError.Errorf("cannot call Parse() from within a handler")
	}
	p.thread = t
	defer func() { p.thread = nil }()
	err := piece.Feed(t, p.core, final)
	if code, refused := err.(xmlpush.Code); refused {
		return p.failure(t, code, code.Error())
	} else if err != nil {
		return err
	}
	return p.flush(t)
}

func parseFile(t *object.Thread, p *parser, file object.Value) (object.Value, error) {
	const pieceSize = 2048
	read, err := object.LookupAttr(t, file, object.Intern("read"))
	if err == nil && read.IsNil() {
		err = object.TypeError.Errorf("argument must have 'read' attribute")
	}
	for done := false; !done && err == nil; {
		var result object.Value
		if result, err = object.Call(t, read, object.Int(pieceSize)); err != nil {
			break
		}
		if !result.IsA(object.BytesType) && !result.IsA(object.ByteArrayType) {
			return object.Nil, object.TypeError.Errorf("read() did not return a bytes object (type=%s)", result.TypeName())
		}
		piece, readErr := object.BytesOf(t, result)
		if done, err = len(piece) == 0, readErr; err == nil {
			err = p.feed(t, xmlinput.Piece{Data: piece}, done)
		}
	}
	return object.Int(1), err
}

// Charmap implements xmlpush.Sink.
func (p *parser) Charmap(encoding string) (*[256]rune, error) {
	return xmlinput.Charmap(p.thread, encoding)
}
