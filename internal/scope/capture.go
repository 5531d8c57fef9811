package scope

import "slices"

// capture works from the innermost scopes outwards. It merges comprehensions into
// their parents, turns captured variables into cells, and passes free variables
// through the scopes between their use and their owner.
func (s *Scope) capture() {
	var children []*Scope
	for _, child := range s.Children {
		child.capture()
		if child.comprehension != "" && !child.Generator && !s.SeesClass {
			s.inline(child)
			children = append(children, child.Children...)
		} else {
			children = append(children, child)
		}
	}
	for _, child := range s.Children {
		for _, sym := range child.Symbols {
			if sym.IsFree() && (!child.Inlined || s.Kind == Class || child.childCaptures(sym.Name)) {
				s.provide(sym.Name)
			}
		}
	}
	s.Children = children
}

// IsFree reports whether the scope's code takes the name from its closure.
func (sym Symbol) IsFree() bool { return sym.Binding == Free || sym.Flags&FreeInChild != 0 }

// IsCell reports whether the scope's code makes a cell for the name.
func (sym Symbol) IsCell() bool { return sym.Binding == Cell || sym.Flags&CompCell != 0 }

func (s *Scope) childCaptures(name string) bool {
	return slices.ContainsFunc(s.Children, func(child *Scope) bool { return child.Lookup(name).IsFree() })
}

// inline gives s the names of a comprehension that runs in its frame.
func (s *Scope) inline(comp *Scope) {
	comp.Inlined = true
	for i := range comp.Symbols {
		sym := &comp.Symbols[i]
		if sym.Flags&Param != 0 {
			continue
		}
		if s.Kind == Class && sym.Binding == Free && IsClassCell(sym.Name) {
			// The class's cells are for the functions inside it, not for its own frame.
			sym.Binding = GlobalImplicit
			if comp.childCaptures(sym.Name) {
				s.provide(sym.Name)
			}
		}
		own := s.intern(sym.Name)
		if own.Binding == 0 {
			*own = *sym
			own.Flags |= inlinedOnly
		}
		if sym.IsCell() {
			own.Flags |= CompCell
			if own.Binding == Local && s.IsFunction() {
				own.Binding = Cell
			}
		}
		if sym.Binding == Free {
			s.unshadow(own)
		}
	}
}

// unshadow makes a name that s knows only as a comprehension's own variable refer
// to the enclosing function's variable everywhere else in s.
func (s *Scope) unshadow(sym *Symbol) {
	if sym.Flags&inlinedOnly != 0 && s.IsFunction() {
		sym.Binding = Free
	}
}

// provide makes name available to the closure of a child of s.
func (s *Scope) provide(name string) {
	if s.Kind == Class && IsClassCell(name) {
		s.HasClassCell = s.HasClassCell || name == ClassCell
		s.HasClassDictCell = s.HasClassDictCell || name == ClassDictCell
		s.HasConditionalsCell = s.HasConditionalsCell || name == ConditionalsCell
		return
	}
	sym := s.intern(name)
	s.unshadow(sym)
	switch {
	case sym.Binding == 0:
		sym.Binding = Free
	case s.IsFunction() && (sym.Binding == Local || sym.Binding == Cell):
		sym.Binding = Cell
	case s.Kind == Class || s.SeesClass:
		sym.Flags |= FreeInChild
	}
}
