package frontend

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// reprDepth is how many levels of a tree its repr shows.
const reprDepth = 3

type printer struct {
	strings.Builder
	t *object.Thread
}

func nodeRepr(t *object.Thread, v object.Value) (object.Value, error) {
	p := printer{t: t}
	if err := p.node(v, reprDepth); err != nil {
		return object.Nil, err
	}
	return object.NewStr(p.String()).Value(), nil
}

func (p *printer) node(v object.Value, depth int) error {
	p.WriteString(v.TypeName() + "(")
	if depth == 0 || !p.t.EnterRepr(v) {
		p.WriteString("...)")
		return nil
	}
	defer p.t.LeaveRepr()
	fields, err := declared(p.t, v, nameFields)
	if err != nil {
		return err
	}
	for i, field := range fields {
		if i > 0 {
			p.WriteString(", ")
		}
		if err := p.field(v, field, depth-1); err != nil {
			return err
		}
	}
	return p.WriteByte(')')
}

func (p *printer) field(owner, field object.Value, depth int) error {
	name, err := object.AttrName(field)
	if err != nil {
		return err
	}
	v, err := object.GetAttr(p.t, owner, name)
	if err != nil {
		return err
	}
	p.WriteString(name.String() + "=")
	if list, ok := object.AsList(v); ok && list.Len() > 0 {
		return p.ends("[]", list.Snapshot(p.t), depth)
	}
	if tuple, ok := object.AsTuple(v); ok && tuple.Len() > 0 {
		return p.ends("()", tuple.Items(), depth)
	}
	return p.value(v, depth)
}

// ends shows the first and last of items.
func (p *printer) ends(brackets string, items []object.Value, depth int) error {
	p.WriteByte(brackets[0])
	for i, item := range items {
		switch {
		case i == 0:
		case i < len(items)-1:
			continue
		case i == 1:
			p.WriteString(", ")
		default:
			p.WriteString(", ..., ")
		}
		if err := p.value(item, depth); err != nil {
			return err
		}
	}
	return p.WriteByte(brackets[1])
}

func (p *printer) value(v object.Value, depth int) error {
	if v.IsA(nodeType) {
		return p.node(v, depth)
	}
	s, err := object.Repr(p.t, v)
	if err == nil {
		p.WriteString(s.String())
	}
	return err
}
