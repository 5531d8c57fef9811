package object

import "unsafe"

// The method that a struct gets from its Header panics on a nil pointer. These
// give Nil, so that `return result.Value(), err` is safe for the core types.

// Value returns s, or Nil.
func (s *Str) Value() Value { return Value{unsafe.Pointer(s)} }

// Value returns b, or Nil.
func (b *Bytes) Value() Value { return Value{unsafe.Pointer(b)} }

// Value returns tuple, or Nil.
func (tuple *Tuple) Value() Value { return Value{unsafe.Pointer(tuple)} }

// Value returns l, or Nil.
func (l *List) Value() Value { return Value{unsafe.Pointer(l)} }

// Value returns d, or Nil.
func (d *Dict) Value() Value { return Value{unsafe.Pointer(d)} }

// Value returns typ, or Nil.
func (typ *Type) Value() Value { return Value{unsafe.Pointer(typ)} }

// Value returns m, or Nil.
func (m *Module) Value() Value { return Value{unsafe.Pointer(m)} }

// Value returns c, or Nil.
func (c *Code) Value() Value { return Value{unsafe.Pointer(c)} }

// Value returns e, or Nil.
func (e *Exception) Value() Value { return Value{unsafe.Pointer(e)} }

// Value returns tb, or Nil.
func (tb *Traceback) Value() Value { return Value{unsafe.Pointer(tb)} }
