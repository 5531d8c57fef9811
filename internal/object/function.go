package object

// Function is a function written in Python. A Field that has no value is Nil.
type Function struct {
	Header
	Code     Ref[Code]
	Globals  *Dict
	Builtins Value
	Closure  *Tuple // of cells, or nil
	// Defaults is a tuple and KwDefaults a dict.
	Defaults, KwDefaults Field
	Module               Field
	// Details holds what few functions set; see Detail.
	Details Ref[FunctionDetails]
}

// FunctionDetails holds the attributes of a function that otherwise follow from its code.
type FunctionDetails struct {
	Name, QualName                    Field
	doc                               Field // Nil until it is asked for
	Annotations, Annotate, TypeParams Field
}

// NewFunction returns a function with no defaults or closure.
func NewFunction(t *Thread, code *Code, globals *Dict, builtins Value) *Function {
	p := NewWords[prefixed[Function]]()
	f := &p.object
	p.lock, f.Header, f.Code = t.NewLock(), staticHeader(&functionType.root), RefOf(code)
	f.Globals, f.Builtins, f.Module = globals, builtins, FieldOf(globals.GetStr(nameName))
	return f
}

// AsFunction returns v if it is a function.
func AsFunction(v Value) (*Function, bool) {
	if v.hasShape(&functionType.root) {
		return (*Function)(v.p), true
	}
	return nil, false
}

// Detail returns f's details, making them if need be.
func (f *Function) Detail() *FunctionDetails {
	if f.Details.Load() == nil {
		f.DetailAs(f.Code.Load().QualName)
	}
	return f.Details.Load()
}

// DetailAs gives details with a __qualname__ to a function that has none yet.
func (f *Function) DetailAs(qualName string) {
	name := Intern(f.Code.Load().Name)
	details := &FunctionDetails{Name: FieldOf(name.Value()), QualName: FieldOf(name.Value())}
	if qualName != name.s {
		details.QualName = FieldOf(NewStr(qualName).Value())
	}
	f.Details.CompareAndSwap(nil, details)
}

// Doc returns __doc__.
func (f *Function) Doc() Value {
	if details := f.Details.Load(); details != nil && !details.doc.Load().IsNil() {
		return details.doc.Load()
	}
	return f.Code.Load().Doc()
}

// SetDoc sets __doc__.
func (f *Function) SetDoc(doc Value) { f.Detail().doc.Store(doc) }

// Name returns __name__.
func (f *Function) Name() *Str { return (*Str)(f.Detail().Name.Load().p) }

// QualName returns __qualname__.
func (f *Function) QualName() *Str { return (*Str)(f.Detail().QualName.Load().p) }

// Method is a callable bound to an object.
type Method struct {
	Header
	Func, Self Value
}

// NewMethod returns callable bound to self.
func NewMethod(callable, self Value) Value {
	m := NewWords[Method]()
	m.Header, m.Func, m.Self = staticHeader(&methodType.root), callable, self
	return m.Value()
}

// AsMethod returns v if it is a bound method.
func AsMethod(v Value) (*Method, bool) {
	if v.hasShape(&methodType.root) {
		return (*Method)(v.p), true
	}
	return nil, false
}

// Cell holds a variable that closures share. Its content is Nil while unbound.
type Cell struct {
	Header
	Lock    Lock
	Content Field
}

// NewCell returns a cell that holds v.
func NewCell(t *Thread, v Value) *Cell {
	c := NewWords[Cell]()
	c.Header, c.Lock, c.Content = staticHeader(&cellType.root), t.NewLock(), FieldOf(v)
	return c
}

// AsCell returns v if it is a cell.
func AsCell(v Value) (*Cell, bool) {
	if v.hasShape(&cellType.root) {
		return (*Cell)(v.p), true
	}
	return nil, false
}

// Set stores v, or unbinds the variable if v is Nil.
func (c *Cell) Set(t *Thread, v Value) {
	t.Acquire(&c.Lock)
	c.Content.Store(v)
	t.Release(&c.Lock)
}
