package object

// OwnAttr returns the attribute that v itself holds, or Nil.
func OwnAttr(v Value, name *Str) Value {
	for {
		s := v.Shape()
		if !s.Inline() {
			if d := ExistingDict(v); d != nil {
				return d.GetStr(name)
			}
			return Nil
		}
		offset := s.Offset(name)
		if offset == 0 {
			return Nil
		}
		// Nil means that the attributes have just moved to a dict, or that it has been deleted.
		if x := v.FieldAt(offset).Load(); !x.IsNil() {
			return x
		}
	}
}

// ExistingDict returns v's __dict__ if it has been made, or nil.
func ExistingDict(v Value) *Dict {
	switch s := v.Shape(); {
	case s.Type.Has(HasDict):
		return dictRef(v).Load()
	case s.kind == kindType:
		return (*Type)(v.p).Dict()
	}
	return nil
}

// DictField returns where v, whose type must have HasDict, keeps its __dict__.
func DictField(v Value) *Ref[Dict] { return dictRef(v) }

// InstanceDict returns the __dict__ of v, whose type must have HasDict.
func InstanceDict(t *Thread, v Value) *Dict {
	if d := dictRef(v).Load(); d != nil {
		return d
	}
	t.Acquire(AttrLock(v))
	defer t.Release(AttrLock(v))
	return spillAttrs(t, v)
}

// spillAttrs moves inline attributes to a dict. The caller holds AttrLock(v).
func spillAttrs(t *Thread, v Value) *Dict {
	if d := dictRef(v).Load(); d != nil {
		return d
	}
	s := v.Shape()
	values := make([]Value, 0, maxInlineAttrs+1)
	for i, name := range s.names {
		if name != lostName {
			values = append(values, v.FieldAt(s.offsetOf(i)).Load())
		}
	}
	var d *Dict
	if len(values) > 0 {
		d = s.keyTemplate().NewDict(t, values)
	} else {
		d = NewDict(t)
	}
	dictRef(v).Store(d)
	v.SetShape(&s.Type.root)
	for i := range s.names {
		v.FieldAt(s.offsetOf(i)).Store(Nil)
	}
	return d
}

// SetInstanceDict replaces the __dict__ of v, whose type must have HasDict.
func SetInstanceDict(t *Thread, v Value, d *Dict) {
	t.Acquire(AttrLock(v))
	defer t.Release(AttrLock(v))
	spillAttrs(t, v)
	dictRef(v).Store(d)
}

func setClass(t *Thread, v Value, cls *Type) {
	if cls.Has(HasDict) {
		t.Acquire(AttrLock(v))
		defer t.Release(AttrLock(v))
		spillAttrs(t, v)
	}
	v.SetShape(&cls.root)
}

// SetClass changes v's type to one that is Interchangeable with it.
func SetClass(t *Thread, v Value, cls *Type) {
	hadFinalizer := v.Type().Slots().Finalize != nil
	setClass(t, v, cls)
	if !hadFinalizer {
		cls.watch(t, v)
	}
}

// SetOwnAttr stores an attribute in v, whose type must have HasDict.
func SetOwnAttr(t *Thread, v Value, name *Str, x Value) {
	if v.Shape().Inline() && name.Value().Is(StrType) && setInline(t, v, name, x) {
		return
	}
	d := InstanceDict(t, v)
	d.SetStr(t, name, x)
	v.Type().expectAttrs(d.Len())
}

func setInline(t *Thread, v Value, name *Str, x Value) bool {
	t.Acquire(AttrLock(v))
	defer t.Release(AttrLock(v))
	s := v.Shape()
	if offset := s.Offset(name); offset != 0 {
		v.FieldAt(offset).Store(x)
		return true
	}
	next := s.With(name)
	if next != nil {
		v.FieldAt(s.offsetOf(len(s.names))).Store(x)
		v.SetShape(next)
	}
	return next != nil
}

// deleteOwnAttr removes an attribute of v, whose type must have HasDict, and reports whether it had it.
func deleteOwnAttr(t *Thread, v Value, name *Str) bool {
	if v.Shape().Inline() && deleteInline(t, v, name) {
		return true
	}
	return !OwnAttr(v, name).IsNil() && !InstanceDict(t, v).DeleteStr(t, name).IsNil()
}

func deleteInline(t *Thread, v Value, name *Str) bool {
	t.Acquire(AttrLock(v))
	defer t.Release(AttrLock(v))
	s := v.Shape()
	offset := s.Offset(name)
	if offset == 0 {
		return false
	}
	next := s.changed(int((offset-s.offsetOf(0))/wordSize), lostName)
	if next != nil {
		v.SetShape(next)
		v.FieldAt(offset).Store(Nil)
	}
	return next != nil
}
