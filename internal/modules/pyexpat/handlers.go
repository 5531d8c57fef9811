package pyexpat

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

var eventNames = [xmlpush.NumEvents]string{
	xmlpush.StartElement: "StartElement", xmlpush.EndElement: "EndElement", xmlpush.CharacterData: "CharacterData",
	xmlpush.ProcessingInstruction: "ProcessingInstruction", xmlpush.Comment: "Comment",
	xmlpush.StartCdataSection: "StartCdataSection", xmlpush.EndCdataSection: "EndCdataSection",
	xmlpush.StartNamespaceDecl: "StartNamespaceDecl", xmlpush.EndNamespaceDecl: "EndNamespaceDecl",
	xmlpush.XMLDecl: "XmlDecl", xmlpush.StartDoctypeDecl: "StartDoctypeDecl", xmlpush.EndDoctypeDecl: "EndDoctypeDecl",
	xmlpush.ElementDecl: "ElementDecl", xmlpush.AttlistDecl: "AttlistDecl", xmlpush.EntityDecl: "EntityDecl",
	xmlpush.UnparsedEntityDecl: "UnparsedEntityDecl", xmlpush.NotationDecl: "NotationDecl",
	xmlpush.SkippedEntity: "SkippedEntity", xmlpush.NotStandalone: "NotStandalone",
	xmlpush.ExternalEntityRef: "ExternalEntityRef", xmlpush.Default: "Default",
}

func handlerAttributes() []object.Member {
	members := []object.Member{handlerAttribute("DefaultHandlerExpand", xmlpush.Default, true)}
	for event, name := range eventNames {
		members = append(members, handlerAttribute(name+"Handler", xmlpush.Event(event), false))
	}
	return members
}

// handlerAttribute declares one. The two default handlers share an event, and
// differ in whether entities are expanded.
func handlerAttribute(name string, event xmlpush.Event, expands bool) object.Member {
	get := func(p *parser) object.Value {
		if event == xmlpush.Default && p.core.ExpandQuietly != expands {
			return object.None
		}
		return p.handlers[event].Load().OrNone()
	}
	return setting(name, get, func(t *object.Thread, p *parser, handler object.Value) (err error) {
		switch event {
		case xmlpush.CharacterData:
			err = p.flush(t)
		case xmlpush.Default:
			p.core.ExpandQuietly = expands
		}
		p.handlers[event].Store(handler)
		return err
	})
}

// Wants implements xmlpush.Sink.
func (p *parser) Wants(event xmlpush.Event) bool { return !p.handlers[event].Load().IsNilOrNone() }

// Start implements xmlpush.Sink.
func (p *parser) Start(name xmlpush.Name, attributes xmlpush.Attributes) error {
	_, err := p.Handle(xmlpush.StartElement, name, attributes)
	return err
}

// End implements xmlpush.Sink.
func (p *parser) End(name xmlpush.Name) error {
	_, err := p.Handle(xmlpush.EndElement, name)
	return err
}

// Text implements xmlpush.Sink.
func (p *parser) Text(text string) error {
	if !p.bufferText || len(text) > p.bufferSize {
		_, err := p.Handle(xmlpush.CharacterData, text)
		return err
	}
	if len(p.buffered)+len(text) > p.bufferSize {
		if err := p.flush(p.thread); err != nil || !p.Wants(xmlpush.CharacterData) {
			return err
		}
	}
	p.buffered = append(p.buffered, text...)
	return p.thread.Poll()
}

// Handle implements xmlpush.Sink.
func (p *parser) Handle(event xmlpush.Event, args ...any) (accepted bool, err error) {
	t := p.thread
	if err := p.flush(t); err != nil || !p.Wants(event) {
		return true, err
	}
	result, err := p.call(t, event, args)
	if err != nil || event != xmlpush.NotStandalone && event != xmlpush.ExternalEntityRef {
		return true, err
	}
	verdict, err := object.Size(t, result, object.OverflowError)
	return verdict != 0, err
}

func (p *parser) flush(t *object.Thread) error {
	if len(p.buffered) == 0 {
		return nil
	}
	text := string(p.buffered)
	if p.buffered = p.buffered[:0]; !p.Wants(xmlpush.CharacterData) {
		return nil
	}
	_, err := p.call(t, xmlpush.CharacterData, []any{text})
	return err
}

func (p *parser) call(t *object.Thread, event xmlpush.Event, args []any) (result object.Value, err error) {
	handler, values := p.handlers[event].Load(), t.Push(len(args))
	defer t.Pop(values)
	for i, arg := range args {
		if values[i], err = p.convert(t, arg); err != nil {
			return object.Nil, err
		}
	}
	return object.Call(t, handler, values...)
}

func (p *parser) convert(t *object.Thread, arg any) (object.Value, error) {
	switch arg := arg.(type) {
	case string:
		return object.NewStr(arg).Value(), nil
	case xmlpush.Name:
		return p.name(t, arg)
	case xmlpush.Optional:
		if arg.Present {
			return p.name(t, xmlpush.Name(arg.Text))
		}
		return object.None, nil
	case xmlpush.Attributes:
		return p.attributes(t, arg)
	case xmlpush.Model:
		return model(arg), nil
	}
	return object.Int(arg.(int)), nil
}

func optional(text xmlpush.Optional) object.Value {
	if text.Present {
		return object.NewStr(text.Text).Value()
	}
	return object.None
}

func (p *parser) name(t *object.Thread, name xmlpush.Name) (object.Value, error) {
	recent := &p.recentNames[uint(object.HashString(string(name)))%uint(len(p.recentNames))]
	if *recent == nil || (*recent).String() != string(name) {
		*recent = object.NewStr(string(name))
	}
	s := (*recent).Value()
	if known, ok := object.AsDict(p.intern.Load()); ok {
		if v := known.GetStr(*recent); !v.IsNil() {
			return v, nil
		}
		return known.SetDefault(t, s, s)
	}
	return s, nil
}

func (p *parser) attributes(t *object.Thread, all xmlpush.Attributes) (object.Value, error) {
	if p.specifiedAttributes {
		all.List = all.List[:all.Specified]
	}
	flat := make([]object.Value, 0, 16)
	for _, a := range all.List {
		name, err := p.name(t, a.Name)
		if err != nil {
			return object.Nil, err
		}
		flat = append(flat, name, object.NewStr(a.Value).Value())
	}
	if p.orderedAttributes {
		return object.NewList(t, flat...).Value(), nil
	}
	d := object.NewDictSized(t, len(all.List))
	for pair := range slices.Chunk(flat, 2) {
		if err := d.Set(t, pair[0], pair[1]); err != nil {
			return object.Nil, err
		}
	}
	return d.Value(), nil
}

// model recurses no deeper than the parser allowed itself.
func model(m xmlpush.Model) object.Value {
	children := make([]object.Value, len(m.Children))
	for i, child := range m.Children {
		children[i] = model(child)
	}
	return object.NewTuple(object.Int(m.Type), object.Int(m.Quantifier), optional(m.Name), object.NewTuple(children...).Value()).Value()
}
