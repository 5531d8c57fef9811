package object

// AppendInlineAttrs appends the name and then the value of each attribute that v keeps inline.
// It reports false if v keeps them in a dict, or is just moving them there.
func AppendInlineAttrs(out []Value, v Value) (_ []Value, ok bool) {
	s := v.Shape()
	for i, name := range s.names {
		x := v.FieldAt(s.offsetOf(i)).Load()
		if name == lostName {
			continue
		} else if x.IsNil() {
			return out, false
		}
		out = append(out, name.Value(), x)
	}
	return out, s.Inline()
}
