package scope

// resolve gives a binding to every name in s and below. Cells come later.
func (s *Scope) resolve() {
	for i := range s.Symbols {
		s.Symbols[i].Binding = s.bindingOf(s.Symbols[i])
	}
	for _, child := range s.Children {
		child.resolve()
	}
}

func (s *Scope) bindingOf(sym Symbol) Binding {
	switch {
	case sym.Flags&DeclaredNonlocal != 0:
		s.checkNonlocal(sym)
		return Free
	case sym.Flags&DeclaredGlobal != 0:
		return GlobalExplicit
	case sym.Flags&Bound != 0:
		return Local
	}
	if s.SeesClass && sym.Name != ClassDictCell && sym.Name != ConditionalsCell {
		// As in the class body itself, a name that the class binds skips the
		// functions around it.
		switch flags := s.enclosingClass().Lookup(sym.Name).Flags; {
		case flags&DeclaredGlobal != 0:
			return GlobalExplicit
		case flags&Bound != 0 && flags&DeclaredNonlocal == 0:
			return GlobalImplicit
		}
	}
	if s.outerVariable(sym.Name) != 0 {
		return Free
	}
	return GlobalImplicit
}

func (s *Scope) enclosingClass() *Scope {
	for s.Kind != Class {
		s = s.parent
	}
	return s
}

// outerVariable returns the flags of the variable of an enclosing scope that
// name would refer to, or zero if there is none.
func (s *Scope) outerVariable(name string) Flags {
	for s = s.parent; s != nil && s.Kind != Module; s = s.parent {
		if s.Kind == Class {
			if IsClassCell(name) {
				return Assigned
			}
			continue
		}
		switch sym := s.Lookup(name); sym.Binding {
		case GlobalExplicit:
			return 0
		case Local:
			return sym.Flags
		}
	}
	return 0
}

func (s *Scope) checkNonlocal(sym Symbol) {
	switch at, outer := s.declarations[sym.Name], s.outerVariable(sym.Name); {
	case sym.Flags&DeclaredGlobal != 0:
		fail(at, "name '%s' is nonlocal and global", sym.Name)
	case s.Kind == Module:
		fail(at, "nonlocal declaration not allowed at module level")
	case outer == 0:
		fail(at, "no binding for nonlocal '%s' found", sym.Name)
	case outer&TypeParam != 0:
		fail(at, "nonlocal binding not allowed for type parameter '%s'", sym.Name)
	}
}
