package object

var nameDict = Intern("__dict__")

// ListAttributes returns the keys of names, after adding to it those of class
// and of its ancestors. class may be anything with a __dict__ and __bases__, or Nil.
func ListAttributes(t *Thread, names *Dict, class Value) (Value, error) {
	if !class.IsNil() {
		if err := mergeClassDicts(t, names, class); err != nil {
			return Nil, err
		}
	}
	list := NewListSized(t, names.Len())
	for name := range names.All {
		list.Append(t, name)
	}
	return list.Value(), nil
}

func mergeClassDicts(t *Thread, names *Dict, class Value) error {
	if err := t.Enter(" in dir()"); err != nil {
		return err
	}
	defer t.Leave()
	namespace, err := LookupAttr(t, class, nameDict)
	if err == nil && !namespace.IsNil() {
		if proxy, ok := Cast[MappingProxy](namespace, MappingProxyType); ok {
			namespace = proxy.Mapping
		}
		err = names.Merge(t, namespace)
	}
	if err != nil {
		return err
	}
	bases, err := LookupAttr(t, class, nameBases)
	if err != nil || bases.IsNil() {
		return err
	}
	return Each(t, bases, func(base Value) error { return mergeClassDicts(t, names, base) })
}
