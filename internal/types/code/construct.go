package code

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// draft is a code object in the terms of its constructor.
type draft struct {
	bytecode.Code
	constants            *object.Tuple
	localCount, flags    int
	locals, frees, cells []string
}

// field is a parameter of the constructor, and an attribute.
type field struct {
	param, attribute string
	get              func(*object.Code) value
	// set converts an argument, which errors call what.
	set func(t *thread, d *draft, v value, what string) error
}

// fields is in the constructor's order.
var fields = []field{
	count("argcount", func(c *object.Code) int { return c.ArgCount }, func(d *draft) *int { return &d.ArgCount }),
	count("posonlyargcount", func(c *object.Code) int { return c.PosOnlyArgCount }, func(d *draft) *int { return &d.PosOnlyArgCount }),
	count("kwonlyargcount", func(c *object.Code) int { return c.KwOnlyArgCount }, func(d *draft) *int { return &d.KwOnlyArgCount }),
	count("nlocals", localCount, func(d *draft) *int { return &d.localCount }),
	count("stacksize", func(c *object.Code) int { return c.StackSize }, func(d *draft) *int { return &d.StackSize }),
	count("flags", func(c *object.Code) int { return int(c.Flags) }, func(d *draft) *int { return &d.flags }),
	data("codestring", "co_code", func(c *bytecode.Code) *[]byte { return &c.Code }),
	{"constants", "co_consts", func(c *object.Code) value { return c.Complete().Constants.Value() }, setConstants},
	names("names", func(c *object.Code) value { return object.StrTuple(c.Complete().Names...).Value() }, func(d *draft) *[]string { return &d.Names }),
	slots("varnames", bytecode.KindLocal, func(d *draft) *[]string { return &d.locals }),
	text("filename", func(c *bytecode.Code) *string { return &c.Filename }),
	text("name", func(c *bytecode.Code) *string { return &c.Name }),
	text("qualname", func(c *bytecode.Code) *string { return &c.QualName }),
	count("firstlineno", func(c *object.Code) int { return c.FirstLine }, func(d *draft) *int { return &d.FirstLine }),
	data("linetable", "co_linetable", func(c *bytecode.Code) *[]byte { return &c.LineTable }),
	data("exceptiontable", "co_exceptiontable", func(c *bytecode.Code) *[]byte { return &c.ExceptionTable }),
	slots("freevars", bytecode.KindFree, func(d *draft) *[]string { return &d.frees }),
	slots("cellvars", bytecode.KindCell, func(d *draft) *[]string { return &d.cells }),
}

func count(name string, get func(*object.Code) int, place func(*draft) *int) field {
	set := func(t *thread, d *draft, v value, what string) error {
		n, err := object.Size(t, v, nil)
		switch {
		case err != nil:
			return err
		case n < math.MinInt32 || n > math.MaxInt32:
			return object.OverflowError.Errorf("Python int too large to convert to C int")
		case n < 0 && strings.HasPrefix(what, "code"):
			return object.ValueError.Errorf("code: %s must not be negative", name)
		case n < 0:
			return object.ValueError.Errorf("co_%s must be a positive integer", name)
		}
		*place(d) = n
		return nil
	}
	return field{name, "co_" + name, func(c *object.Code) value { return object.Int(get(c)) }, set}
}

func data(param, attribute string, place func(*bytecode.Code) *[]byte) field {
	set := func(_ *thread, d *draft, v value, what string) error {
		b, ok := object.AsBytes(v)
		if !ok {
			return bind.WrongType(what, "bytes", v)
		}
		*place(&d.Code) = b.Bytes()
		return nil
	}
	return field{param, attribute, func(c *object.Code) value { return bytesOf(*place(&c.Code)) }, set}
}

func text(name string, place func(*bytecode.Code) *string) field {
	set := func(_ *thread, d *draft, v value, what string) error {
		s, ok := object.AsStr(v)
		if !ok {
			return bind.WrongType(what, "str", v)
		}
		*place(&d.Code) = s.String()
		return nil
	}
	return field{name, "co_" + name, func(c *object.Code) value { return object.Intern(*place(&c.Code)).Value() }, set}
}

func names(name string, get func(*object.Code) value, place func(*draft) *[]string) field {
	set := func(_ *thread, d *draft, v value, what string) error {
		items, ok := object.AsTuple(v)
		if !ok {
			return bind.WrongType(what, "tuple", v)
		}
		for _, item := range items.Items() {
			s, ok := object.AsStr(item)
			if !ok {
				return object.TypeError.Errorf("name tuples must contain only strings, not '%s'", item.TypeName())
			}
			*place(d) = append(*place(d), s.String())
		}
		return nil
	}
	return field{name, "co_" + name, get, set}
}

func slots(name string, kind byte, place func(*draft) *[]string) field {
	return names(name, func(c *object.Code) value { return slotNames(c, kind) }, place)
}

func setConstants(_ *thread, d *draft, v value, what string) error {
	var ok bool
	if d.constants, ok = object.AsTuple(v); !ok {
		return bind.WrongType(what, "tuple", v)
	}
	return nil
}

func constructorSignature() string {
	const optional = 2
	signature := "code($type"
	for i, f := range fields {
		if signature += ", " + f.param; i >= len(fields)-optional {
			signature += "=()"
		}
	}
	return signature + ", /)"
}

func replaceSignature(name string) string {
	signature := name + "($self, /, *"
	for _, f := range fields {
		signature += ", " + f.attribute + "=?"
	}
	return signature + ")"
}

func construct(t *thread, args []value) (value, error) {
	var d draft
	for i, f := range fields {
		if err := f.set(t, &d, args[i+1], fmt.Sprintf("code() argument %d", i+1)); err != nil {
			return object.Nil, err
		}
	}
	return d.finish(t)
}

func replace(t *thread, args []value) (value, error) {
	var d draft
	for i, f := range fields {
		v := cmp.Or(args[i+1], f.get(object.Unchecked[object.Code](args[0])))
		if err := f.set(t, &d, v, "replace() argument '"+f.attribute+"'"); err != nil {
			return object.Nil, err
		}
	}
	return d.finish(t)
}

func (d *draft) finish(t *thread) (value, error) {
	err := object.Hooks.Audit(t, "code.__new__", bytesOf(d.Code.Code), object.NewStr(d.Filename).Value(), object.NewStr(d.Name).Value(),
		object.Int(d.ArgCount), object.Int(d.PosOnlyArgCount), object.Int(d.KwOnlyArgCount),
		object.Int(d.localCount), object.Int(d.StackSize), object.Int(d.flags))
	if err != nil {
		return object.Nil, err
	}
	if d.localCount != len(d.locals) {
		return object.Nil, object.ValueError.Errorf("code: co_nlocals != len(co_varnames)")
	}
	d.Flags = bytecode.Flags(d.flags)
	d.layOutSlots()
	if err := d.Validate(); err != nil {
		return object.Nil, object.ValueError.Errorf("code: %v", err)
	}
	return object.NewCode(d.Code, d.constants).Value(), nil
}

func (d *draft) layOutSlots() {
	add := func(name string, kind byte) {
		d.LocalsPlusNames, d.LocalsPlusKinds = append(d.LocalsPlusNames, name), append(d.LocalsPlusKinds, kind)
	}
	for _, name := range d.locals {
		add(name, bytecode.KindLocal)
	}
	for _, name := range d.cells {
		if i := slices.Index(d.locals, name); i >= 0 {
			d.LocalsPlusKinds[i] |= bytecode.KindCell
		} else {
			add(name, bytecode.KindCell)
		}
	}
	for _, name := range d.frees {
		add(name, bytecode.KindFree)
	}
	if d.Flags&bytecode.FlagOptimized != 0 {
		return
	}
	// Code that cannot be decoded is refused when it is run.
	instrs, _ := bytecode.Decode(d.Code.Code)
	for _, in := range instrs {
		if in.Op == bytecode.LoadFastAndClear && in.Arg < len(d.locals) {
			d.LocalsPlusKinds[in.Arg] |= bytecode.KindHidden
		}
	}
}
