package elementtree

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlinput"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

// parser is an XMLParser. It has no reading until __init__ has run.
type parser struct {
	object.Header
	reading object.Ref[reading]
}

var parserType = object.NewType[parser]("xml.etree.ElementTree.XMLParser", object.ObjectType, object.Subclassable)

func init() {
	parserType.Define(object.Spec{
		Doc: "Parses XML, and calls the methods of a target such as a TreeBuilder.",
		Slots: object.Slots{Traverse: func(v object.Value, visit func(object.Value)) {
			if r := object.Unchecked[parser](v).reading.Load(); r != nil {
				r.traverse(visit)
			}
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.NewBlank(),
				bind.Init(bind.F3("XMLParser($self, /, *, target=None, encoding=None)", initParser)),
				bind.F2("feed($self, data, /)", feed).Doc("Parse the next piece of the document."),
				bind.F1("flush($self, /)", flush).Doc("Parse all that has been fed, without waiting for more."),
				bind.F1("close($self, /)", closeParser).Doc("End the document, and return what the target's close returns."),
				bind.F3("_setevents($self, events_queue, events_to_report=None, /)", setEvents),
				property("target", func(r *reading) object.Value { return r.target }),
				property("entity", func(r *reading) object.Value { return r.entities.Value() }),
				property("version", func(*reading) object.Value { return object.NewStr("Expat 2.6.0").Value() }),
			}
		},
	})
}

func property(name string, get func(*reading) object.Value) bind.Attr {
	return bind.ReadOnly(name, func(p *parser) object.Value {
		if r := p.reading.Load(); r != nil {
			return get(r)
		}
		return object.None
	})
}

func initParser(t *object.Thread, p *parser, target, encoding object.Value) (_ object.Value, err error) {
	var forced string
	if !encoding.IsNone() {
		if !object.IsStr(encoding) {
			return object.Nil, bind.WrongType("XMLParser() argument 'encoding'", "str or None", encoding)
		}
		forced, err = bind.String(encoding, "XMLParser() argument 'encoding'")
	}
	if target.IsNone() && err == nil {
		target, err = object.Call(t, builderType.Value())
	}
	r := &reading{parser: p, target: target, entities: object.NewDict(t), names: map[xmlpush.Name]object.Value{}}
	for i := 0; i < len(r.methods) && err == nil; i++ {
		r.methods[i], err = object.LookupAttr(t, target, methodNames[i])
	}
	if err != nil {
		return object.Nil, err
	}
	if target.Is(builderType) {
		r.builder = object.Unchecked[builder](target)
	}
	r.core = xmlpush.New(r, forced, xmlpush.Some("}"))
	r.core.ExpandQuietly = true
	p.reading.Store(r)
	return object.None, nil
}

// use runs work with the reading to itself.
func (p *parser) use(t *object.Thread, work func(r *reading) error) error {
	r := p.reading.Load()
	if r == nil {
		return object.ValueError.Errorf("XMLParser.__init__() wasn't called")
	}
	r.lock.MustLock(t)
	defer r.lock.Unlock(t)
	if r.thread != nil {
		return object.RuntimeError.Errorf("cannot use an XMLParser from within its target")
	}
	if r.builder != nil {
		defer r.builder.hold(t).Unlock(t)
	}
	r.thread = t
	defer func() { r.thread = nil }()
	return work(r)
}

func (r *reading) feed(piece xmlinput.Piece, final bool) error {
	err := piece.Feed(r.thread, r.core, final)
	if code, refused := err.(xmlpush.Code); refused {
		return r.failure(code, code.Error())
	}
	return err
}

func (r *reading) failure(code xmlpush.Code, message string) error {
	t, at := r.thread, r.core.Position()
	e, err := object.Call(t, parseError.Value(), xmlinput.Describe(message, at))
	if err != nil {
		return err
	}
	return cmp.Or(
		object.SetAttr(t, e, object.Intern("code"), object.Int(int(code))),
		object.SetAttr(t, e, object.Intern("position"), object.NewTuple(object.Int(at.Line), object.Int(at.Column)).Value()),
		error(object.Unchecked[object.Exception](e)),
	)
}

func feed(t *object.Thread, p *parser, data object.Value) (object.Value, error) {
	piece, err := xmlinput.PieceOf(t, data)
	if err != nil {
		return object.Nil, err
	}
	return object.None, p.use(t, func(r *reading) error { return r.feed(piece, false) })
}

func flush(t *object.Thread, p *parser) (object.Value, error) {
	return object.None, p.use(t, func(r *reading) error {
		r.core.DeferReparsing = false
		defer func() { r.core.DeferReparsing = true }()
		return r.feed(xmlinput.Piece{}, false)
	})
}

func closeParser(t *object.Thread, p *parser) (object.Value, error) {
	var method object.Value
	err := p.use(t, func(r *reading) error {
		method = r.methods[onClose]
		return r.feed(xmlinput.Piece{}, true)
	})
	if err != nil || method.IsNil() {
		return object.None, err
	}
	return object.Call(t, method)
}

func setEvents(t *object.Thread, p *parser, queue, names object.Value) (object.Value, error) {
	if names.IsNone() {
		names = object.StrTuple("end").Value()
	}
	return object.None, p.use(t, func(r *reading) (err error) {
		if r.report, err = object.GetAttr(t, queue, nameAppend); err != nil {
			return err
		}
		clear(r.reported[:])
		return object.Each(t, names, func(name object.Value) error {
			s, ok := object.AsStr(name)
			if !ok {
				return object.ValueError.Errorf("invalid events sequence")
			}
			i := slices.Index(eventNames[:], s.String())
			if i < 0 {
				return object.ValueError.Errorf("unknown event '%s'", s)
			}
			r.reported[i] = name
			return nil
		})
	})
}
