package syntax

import (
	"reflect"
	"strings"
	"sync"
)

// A Kind describes one class of Python's ast module.
type Kind struct {
	Name string
	// Base is the abstract class above, or nil if that is AST.
	Base *Kind
	// Variants are the subclasses of an abstract class.
	Variants []*Kind
	// Type is a pointer to the node's struct, the interface or enumeration that
	// an abstract class stands for, or an operator's enumeration.
	Type reflect.Type
	// Ordinal is the index among the variants, which is an operator's value.
	Ordinal    int
	Fields     []Field
	Positioned bool
	// Context is the index in the struct of the field ctx, or 0.
	Context int
}

// Enumerated reports whether k is an operator or a context, or their base.
func (k *Kind) Enumerated() bool { return k.Type.Kind() == reflect.Uint8 }

// A Field describes one field of a node.
type Field struct {
	Name string
	// Index is the field's place in the struct.
	Index int
	// TypeName is the name of the field's type, or its items', in Python's abstract grammar.
	TypeName string
	// Kind is that type's class, unless it is a built-in one.
	Kind           *Kind
	List, Optional bool
}

// A Schema describes all the nodes.
type Schema struct {
	// Kinds lists every class, each base before its variants.
	Kinds []*Kind
	// Declared finds the class of a field's type, and Concrete that of a node.
	Declared, Concrete map[reflect.Type]*Kind
}

// Nodes returns the schema, which is derived from the nodes' declarations.
var Nodes = sync.OnceValue(func() *Schema {
	s := &Schema{Declared: map[reflect.Type]*Kind{}, Concrete: map[reflect.Type]*Kind{}}
	sum[Root](s, "mod", &Module{}, &Interactive{}, &Expression{}, &FunctionType{})
	sum[Stmt](s, "stmt", &FunctionDef{}, &AsyncFunctionDef{}, &ClassDef{}, &Return{}, &Delete{}, &Assign{},
		&TypeAlias{}, &AugAssign{}, &AnnAssign{}, &For{}, &AsyncFor{}, &While{}, &If{}, &With{}, &AsyncWith{},
		&Match{}, &Raise{}, &Try{}, &TryStar{}, &Assert{}, &Import{}, &ImportFrom{}, &Global{}, &Nonlocal{},
		&ExprStmt{}, &Pass{}, &Break{}, &Continue{})
	sum[Expr](s, "expr", &BoolOp{}, &NamedExpr{}, &BinOp{}, &UnaryOp{}, &Lambda{}, &IfExp{}, &Dict{}, &Set{},
		&ListComp{}, &SetComp{}, &DictComp{}, &GeneratorExp{}, &Await{}, &Yield{}, &YieldFrom{}, &Compare{},
		&Call{}, &FormattedValue{}, &Interpolation{}, &JoinedStr{}, &TemplateStr{}, &Constant{}, &Attribute{},
		&Subscript{}, &Starred{}, &Name{}, &List{}, &Tuple{}, &Slice{})
	enumeration[Context](s, "expr_context", "Load Store Del")
	enumeration[BoolOperator](s, "boolop", "And Or")
	enumeration[Operator](s, "operator", "Add Sub Mult MatMult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv")
	enumeration[UnaryOperator](s, "unaryop", "Invert Not UAdd USub")
	enumeration[CmpOperator](s, "cmpop", "Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn")
	product[*Comprehension](s, "comprehension")
	sum(s, "excepthandler", &ExceptHandler{})
	product[*Arguments](s, "arguments")
	product[*Arg](s, "arg")
	product[*Keyword](s, "keyword")
	product[*Alias](s, "alias")
	product[*WithItem](s, "withitem")
	product[*MatchCase](s, "match_case")
	sum[Pattern](s, "pattern", &MatchValue{}, &MatchSingleton{}, &MatchSequence{}, &MatchMapping{},
		&MatchClass{}, &MatchStar{}, &MatchAs{}, &MatchOr{})
	sum(s, "type_ignore", &TypeIgnore{})
	sum[TypeParam](s, "type_param", &TypeVar{}, &ParamSpec{}, &TypeVarTuple{})
	for t, k := range s.Concrete {
		k.Fields = s.fields(t.Elem())
		if n := len(k.Fields); n > 0 && k.Fields[n-1].Name == "ctx" {
			k.Context = k.Fields[n-1].Index
		}
	}
	return s
})

func (s *Schema) add(name string, t reflect.Type, base *Kind) *Kind {
	k := &Kind{Name: name, Type: t, Base: base, Positioned: t.Implements(reflect.TypeFor[Node]())}
	s.Kinds = append(s.Kinds, k)
	if base == nil {
		s.Declared[t] = k
	} else {
		k.Ordinal = len(base.Variants)
		base.Variants = append(base.Variants, k)
	}
	return k
}

func sum[T any](s *Schema, name string, nodes ...T) {
	base := s.add(name, reflect.TypeFor[T](), nil)
	for _, node := range nodes {
		t := reflect.TypeOf(node)
		s.Concrete[t] = s.add(strings.TrimSuffix(t.Elem().Name(), "Stmt"), t, base)
	}
}

func product[T any](s *Schema, name string) {
	t := reflect.TypeFor[T]()
	s.Concrete[t] = s.add(name, t, nil)
}

func enumeration[T ~uint8](s *Schema, name, values string) {
	base := s.add(name, reflect.TypeFor[T](), nil)
	for value := range strings.FieldsSeq(values) {
		s.add(value, base.Type, base)
	}
}

func (s *Schema) fields(node reflect.Type) (fields []Field) {
	for i := range node.NumField() {
		declared := node.Field(i)
		tag, ok := declared.Tag.Lookup("ast")
		if !ok {
			continue
		}
		name, options, _ := strings.Cut(tag, ",")
		f := Field{Name: name, Index: i, Optional: strings.Contains(options, "optional")}
		t := declared.Type
		if f.List = t.Kind() == reflect.Slice; f.List {
			t = t.Elem()
		}
		switch f.Kind = s.Declared[t]; {
		case f.Kind != nil:
			f.TypeName = f.Kind.Name
		case strings.Contains(options, "text"):
			f.TypeName = "string"
		case t.Kind() == reflect.String:
			f.TypeName = "identifier"
		case t.Kind() == reflect.Interface:
			f.TypeName = "constant"
		default:
			f.TypeName = "int"
		}
		fields = append(fields, f)
	}
	return fields
}
