// Package scope finds a program's scopes and decides what each name refers to.
package scope

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/syntax"
)

// Kind is the construct that makes a scope.
type Kind uint8

// The kinds, numbered as in the _symtable module.
const (
	Function Kind = iota // also a lambda or comprehension
	Class
	Module
	Annotation
	TypeAlias
	TypeParams
	TypeVariable // a type parameter's bound or default
)

// Flags records how a scope mentions a name.
type Flags uint16

// The flags, numbered as in the _symtable module.
const (
	DeclaredGlobal   Flags = 0x1
	Assigned         Flags = 0x2
	Param            Flags = 0x4
	DeclaredNonlocal Flags = 0x8
	Used             Flags = 0x10
	FreeInChild      Flags = 0x40 // a class's own name that also passes through it as a free variable
	Imported         Flags = 0x80
	Annotated        Flags = 0x100
	CompTarget       Flags = 0x200 // the target of a comprehension's `for`
	TypeParam        Flags = 0x400
	CompCell         Flags = 0x800 // a cell of an inlined comprehension

	inlinedOnly Flags = 0x1000 // mentioned only by inlined comprehensions

	Bound = Assigned | Param | Imported
)

// Binding says where a name's value lives. It is zero for an unknown name.
type Binding uint8

// The bindings, numbered as in the _symtable module.
const (
	Local Binding = iota + 1
	GlobalExplicit
	GlobalImplicit
	Free
	Cell
)

// Names of the variables that the compiler makes.
const (
	ClassCell        = "__class__"
	ClassDictCell    = "__classdict__"
	ConditionalsCell = "__conditional_annotations__"
	FormatParam      = ".format"
	TypeParamsVar    = ".type_params"
	GenericBaseVar   = ".generic_base"
)

// IsClassCell reports whether a class provides name to the functions inside it.
func IsClassCell(name string) bool {
	return name == ClassCell || name == ClassDictCell || name == ConditionalsCell
}

// Symbol is one scope's view of a mangled name.
type Symbol struct {
	Name    string
	Flags   Flags
	Binding Binding
}

// Scope is a block of code with its own names.
type Scope struct {
	Kind Kind
	Name string
	Span syntax.Span
	// Symbols is in order of first mention.
	Symbols []Symbol
	// Children leaves out inlined comprehensions, and has their children instead.
	Children []*Scope
	// Annotations is the scope of the annotations of this block's variables.
	Annotations *Scope

	Nested         bool // inside a function
	Generator      bool
	Coroutine      bool
	Inlined        bool // a comprehension that runs in its parent's frame
	SeesClass      bool // looks names up in the enclosing class's namespace first
	HasAnnotations bool
	// A class has these cells, and a module the last one.
	HasClassCell, HasClassDictCell, HasConditionalsCell bool

	parent        *Scope
	index         map[string]int // of Symbols, once there are many
	private       string         // the class name that mangles private names
	mangledOnly   map[string]bool
	declarations  map[string]syntax.Span
	comprehension string // what error messages call it, if it is one
	description   string // the same for an annotation scope
}

// IsFunction reports whether the scope's variables live in a frame's slots.
func (s *Scope) IsFunction() bool { return s.Kind != Class && s.Kind != Module }

// IsMethod reports whether the scope is a function directly inside a class.
func (s *Scope) IsMethod() bool { return s.Kind == Function && s.parent.Kind == Class }

// Lookup returns the symbol for a mangled name, or the zero Symbol.
func (s *Scope) Lookup(name string) Symbol {
	if sym := s.find(name); sym != nil {
		return *sym
	}
	return Symbol{}
}

// indexAbove is the number of symbols beyond which a map beats a scan.
const indexAbove = 12

func (s *Scope) find(name string) *Symbol {
	if s.index != nil {
		if i, ok := s.index[name]; ok {
			return &s.Symbols[i]
		}
		return nil
	}
	for i := range s.Symbols {
		if s.Symbols[i].Name == name {
			return &s.Symbols[i]
		}
	}
	return nil
}

// intern returns name's symbol, adding it if needed. The pointer is good until
// the next addition.
func (s *Scope) intern(name string) *Symbol {
	if sym := s.find(name); sym != nil {
		return sym
	}
	if s.Symbols == nil {
		s.Symbols = make([]Symbol, 0, 4)
	}
	s.Symbols = append(s.Symbols, Symbol{Name: name})
	if n := len(s.Symbols); n > indexAbove {
		if s.index == nil {
			s.index = make(map[string]int, 2*n)
		}
		for i := len(s.index); i < n; i++ {
			s.index[s.Symbols[i].Name] = i
		}
	}
	return &s.Symbols[len(s.Symbols)-1]
}

// Mangle returns the name under which this scope knows an identifier.
func (s *Scope) Mangle(name string) string {
	// Around a generic class's body, only its type parameters are private to it.
	if s.private == "" || s.mangledOnly != nil && !s.mangledOnly[name] {
		return name
	}
	return Mangle(s.private, name)
}

// Mangle returns the form that a name takes inside a class.
func Mangle(class, name string) string {
	if !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	if class = strings.TrimLeft(class, "_"); class == "" {
		return name
	}
	return "_" + class + name
}

// Role tells apart the scopes that one node makes.
type Role uint8

// The roles.
const (
	Body      Role = iota // also a type alias's value and a type variable's bound
	Generic               // the type parameters of a function, class or alias
	Signature             // a function's annotations
	Default               // a type parameter's default
)

type key struct {
	node syntax.Node
	role Role
}

// Table holds the scopes of a program.
type Table struct {
	Top    *Scope
	scopes map[key]*Scope
}

// Of returns a scope that a node makes. An async function is known by its
// conversion to *syntax.FunctionDef.
func (t *Table) Of(node syntax.Node, role Role) *Scope { return t.scopes[key{node, role}] }
