package pickle

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameMain     = object.Intern("__main__")
	nameModule   = object.Intern("__module__")
	nameQualName = object.Intern("__qualname__")
)

// A global is a name in a module.
type global struct{ module, name *object.Str }

func (g global) key() object.Value { return tupleOf(g.module.Value(), g.name.Value()) }

func toGlobal(v object.Value) (g global, ok bool) {
	if pair, isTuple := object.AsTuple(v); isTuple && pair.Len() == 2 {
		g.module, _ = object.AsStr(pair.At(0))
		g.name, _ = object.AsStr(pair.At(1))
	}
	return g, g.module != nil && g.name != nil
}

// renamed applies the tables of _compat_pickle: from Python 2's names, or to them if prefix is "REVERSE_".
func (g global) renamed(t *object.Thread, prefix string) (global, error) {
	find := func(table string, key object.Value) (object.Value, error) {
		d, err := importDict(t, "_compat_pickle", prefix+table)
		if err != nil {
			return object.Nil, err
		}
		return d.Get(t, key)
	}
	found, err := find("NAME_MAPPING", g.key())
	if err == nil && found.IsNil() {
		if found, err = find("IMPORT_MAPPING", g.module.Value()); err == nil && !found.IsNil() {
			found = tupleOf(found, g.name.Value())
		}
	}
	if err != nil || found.IsNil() {
		return g, err
	}
	if renamed, ok := toGlobal(found); ok {
		return renamed, nil
	}
	return g, object.RuntimeError.Errorf("_compat_pickle should map to names of type str")
}

// resolve follows a dotted path of attributes.
func resolve(t *object.Thread, v object.Value, path string) (_ object.Value, err error) {
	for name := range strings.SplitSeq(path, ".") {
		if v, err = object.GetAttr(t, v, object.NewStr(name)); err != nil {
			break
		}
	}
	return v, err
}

func (l *loader) findClass(g global) (_ object.Value, err error) {
	if err := object.Hooks.Audit(l.t, "pickle.find_class", g.module.Value(), g.name.Value()); err != nil {
		return object.Nil, err
	}
	if l.protocol < 3 && l.fixImports {
		if g, err = g.renamed(l.t, ""); err != nil {
			return object.Nil, err
		}
	}
	module, err := object.Import(l.t, g.module.String())
	if err != nil {
		return object.Nil, err
	}
	if l.protocol < 4 || !strings.Contains(g.name.String(), ".") {
		return object.GetAttr(l.t, module, g.name)
	}
	v, err := resolve(l.t, module, g.name.String())
	if object.ErrorIs(err, object.AttributeError) {
		err = object.WithContext(object.Raisef(l.t, object.AttributeError, "Can't resolve path %v on module %v", g.name.Value(), g.module.Value()), err)
	}
	return v, err
}

// saveGlobal saves a reference to v, under its own name if name is nil.
func (s *saver) saveGlobal(v object.Value, name *object.Str) (err error) {
	g := global{name: name}
	if name == nil {
		if g.name, err = qualifiedName(s.t, v); err != nil {
			return err
		}
	}
	if g.module, err = moduleOf(s.t, v, g.name.String()); err != nil {
		return err
	}
	if err := checkReachable(s.t, v, g); err != nil {
		return err
	}
	if s.protocol >= 2 {
		if code, err := copyregs.Get(s.t).Load().codes.Get(s.t, g.key()); err != nil {
			return err
		} else if !code.IsNil() {
			return s.saveExtension(code)
		}
	}
	if s.protocol < 4 {
		err = s.saveGlobalAsText(g)
	} else if err = s.save(g.module.Value()); err == nil {
		err = s.save(g.name.Value())
		s.op(opStackGlobal)
	}
	s.remember(v)
	return err
}

func qualifiedName(t *object.Thread, v object.Value) (*object.Str, error) {
	name, err := object.LookupAttr(t, v, nameQualName)
	if err == nil && name.IsNil() {
		name, err = object.GetAttr(t, v, nameName)
	}
	if err != nil {
		return nil, err
	}
	return object.AttrName(name)
}

// moduleOf returns the name of the module in which v has the given path.
func moduleOf(t *object.Thread, v object.Value, path string) (*object.Str, error) {
	if strings.Contains("."+path+".", ".<locals>.") {
		return nil, object.Raisef(t, picklingError, "Can't pickle local object %v", v)
	}
	declared, err := object.LookupAttr(t, v, nameModule)
	if err != nil {
		return nil, err
	} else if declared.IsNilOrNone() {
		return searchModules(t, v, path)
	}
	if name, ok := object.AsStr(declared); ok {
		return name, nil
	}
	return nil, object.TypeError.Errorf("module name must be a string")
}

func searchModules(t *object.Thread, v object.Value, path string) (*object.Str, error) {
	for _, pair := range t.Runtime.Modules.Pairs(t) {
		name, ok := object.AsStr(pair.Key)
		if !ok || pair.Value.IsNone() || name.String() == "__main__" || name.String() == "__mp_main__" {
			continue
		}
		if found, err := resolve(t, pair.Value, path); err == nil && found == v {
			return name, nil
		} else if err != nil && !object.ErrorIs(err, object.AttributeError) {
			return nil, err
		}
	}
	return nameMain, nil
}

func checkReachable(t *object.Thread, v object.Value, g global) error {
	refuse := func(context error, reason string, args ...any) error {
		return object.WithContext(object.Raisef(t, picklingError, "Can't pickle %v: "+reason, append([]any{v}, args...)...), context)
	}
	module, err := object.Import(t, g.module.String())
	if object.ErrorIs(err, object.ImportError) || object.ErrorIs(err, object.ValueError) {
		return refuse(err, "%s", object.AsError(err).Value())
	} else if err != nil {
		return err
	}
	found, err := resolve(t, module, g.name.String())
	switch {
	case object.ErrorIs(err, object.AttributeError):
		return refuse(err, "it's not found as %s.%s", g.module, g.name)
	case err == nil && found != v:
		return refuse(nil, "it's not the same object as %s.%s", g.module, g.name)
	}
	return err
}

func (s *saver) saveExtension(v object.Value) error {
	switch code, err := object.Size(s.t, v, object.OverflowError); {
	case err != nil:
		return err
	case code <= 0 || code > math.MaxInt32:
		return object.RuntimeError.Errorf("extension code %d is out of range", code)
	case code <= math.MaxUint8:
		s.sized(opExt1, code, 1)
	case code <= math.MaxUint16:
		s.sized(opExt2, code, 2)
	default:
		s.sized(opExt4, code, 4)
	}
	return nil
}

// saveGlobalAsText serves the protocols that know only top-level names, with a call to getattr for each dot.
func (s *saver) saveGlobalAsText(g global) error {
	dot := strings.LastIndexByte(g.name.String(), '.')
	if dot < 0 {
		return s.saveTopLevel(g)
	}
	if err := s.t.Enter(" while pickling an object"); err != nil {
		return err
	}
	defer s.t.Leave()
	getattr, err := object.ImportFrom(s.t, "builtins", "getattr")
	if err == nil {
		err = s.save(getattr)
	}
	pack := byte(opTuple2)
	if s.protocol < 2 {
		pack = opTuple
		s.op(opMark)
	}
	if err == nil {
		err = s.saveGlobalAsText(global{g.module, object.NewStr(g.name.String()[:dot])})
	}
	if err == nil {
		err = s.save(object.NewStr(g.name.String()[dot+1:]).Value())
	}
	s.op(pack, opReduce)
	return err
}

func (s *saver) saveTopLevel(g global) (err error) {
	if s.fixImports {
		if g, err = g.renamed(s.t, "REVERSE_"); err != nil {
			return err
		}
	}
	if err = s.checkIdentifier("module", g.module); err == nil {
		err = s.checkIdentifier("global", g.name)
	}
	s.line(opGlobal, g.module.String()+"\n"+g.name.String())
	return err
}

func (s *saver) checkIdentifier(kind string, name *object.Str) error {
	encoding := "ascii"
	if s.protocol == 3 {
		encoding = "utf-8"
	}
	if _, err := object.Hooks.Encode(s.t, name, encoding, "strict"); err != nil {
		return object.WithContext(object.Raisef(s.t, picklingError,
			"can't pickle %s identifier %v using pickle protocol %d", kind, name.Value(), s.protocol), err)
	}
	return nil
}
