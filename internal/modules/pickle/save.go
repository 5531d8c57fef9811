package pickle

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
)

// A saver writes one pickle.
type saver struct {
	t *object.Thread
	saveOptions
	memo *saveMemo
	// These are Nil unless a pickler has them.
	persistentID, reducerOverride, dispatchTable object.Value
	// enclosing is set in fast mode, which has no memo. It holds the objects being saved.
	enclosing map[object.Value]bool

	// private is set if Python code cannot see the memo.
	private bool
	// plain holds the latest shapes that hasPlainShape has accepted.
	plain [2]*object.Shape

	out        []byte
	frameStart int
}

// dump writes v to the file, or else returns its pickle.
func (s *saver) dump(v object.Value) (object.Value, error) {
	buffer := scratch.Bytes.Borrow()
	if s.out = buffer.Items; s.protocol >= 2 {
		s.op(opProto, byte(s.protocol))
	}
	s.openFrame()
	if err := s.save(v); err != nil {
		return object.Nil, err
	}
	s.op(opStop)
	s.closeFrame()
	result, err := object.None, s.flush()
	if s.write.IsNil() && err == nil {
		result = object.NewBytes(s.out).Value()
	}
	buffer.Items = s.out
	buffer.Return()
	return result, err
}

func (s *saver) save(v object.Value) error {
	if len(s.out)-s.frameStart >= frameHeader+frameTarget {
		if err := s.endFrame(); err != nil {
			return err
		}
	}
	if s.persistentID.IsNil() {
		return s.saveItself(v)
	}
	id, err := object.Call(s.t, s.persistentID, v)
	if err != nil {
		return err
	} else if id.IsNone() {
		return s.saveItself(v)
	}
	return s.savePersistentID(id)
}

func (s *saver) savePersistentID(id object.Value) error {
	if s.protocol > 0 {
		err := s.saveItself(id)
		s.op(opBinPersID)
		return err
	}
	name, err := object.StrOf(s.t, id)
	if err != nil {
		return err
	} else if !name.IsASCII() {
		return picklingError.Errorf(nonASCIIPersistentID)
	}
	s.line(opPersID, name.String())
	return nil
}

const nonASCIIPersistentID = "persistent IDs in protocol 0 must be ASCII strings"

func (s *saver) saveItself(v object.Value) error {
	if v.IsSmall() {
		return s.saveInt(v)
	}
	typ := v.Type()
	switch typ {
	case object.IntType:
		return s.saveInt(v)
	case object.FloatType:
		s.saveFloat(v)
		return nil
	case object.NoneType:
		s.op(opNone)
		return nil
	case object.BoolType:
		s.saveBool(v == object.True)
		return nil
	}
	if s.recall(v) {
		return nil
	}
	if typ == object.StrType {
		return s.saveStr(object.Unchecked[object.Str](v))
	}
	if err := s.t.Enter(" while pickling an object"); err != nil {
		return err
	}
	err := s.t.Poll()
	if err == nil && s.enclosing != nil {
		err = s.saveAcyclic(v)
	} else if err == nil {
		err = s.saveCompound(v)
	}
	s.t.Leave()
	return err
}

func (s *saver) saveAcyclic(v object.Value) error {
	if s.enclosing[v] {
		return object.ValueError.Errorf("fast mode: can't pickle cyclic objects including object type %s at %#x", v.TypeName(), v.ID())
	}
	s.enclosing[v] = true
	defer delete(s.enclosing, v)
	return s.saveCompound(v)
}

func (s *saver) saveCompound(v object.Value) error {
	switch v.Type() {
	case object.DictType:
		return s.saveDict(object.Unchecked[object.Dict](v))
	case object.ListType:
		return s.saveList(object.Unchecked[object.List](v))
	case object.TupleType:
		return s.saveTuple(object.Unchecked[object.Tuple](v))
	case object.SetType, object.FrozenSetType:
		return s.saveSet(object.Unchecked[object.Set](v))
	case object.BytesType:
		return s.saveBytes(v, object.Unchecked[object.Bytes](v).String())
	case object.ByteArrayType:
		return s.saveByteArray(v, object.Unchecked[object.ByteArray](v).Bytes())
	case bufferType:
		return s.saveBuffer(object.Unchecked[pickleBuffer](v))
	}
	return s.saveObject(v)
}

// remember enters v, which is on top of the stack, in the memo. Nil only uses up a number.
func (s *saver) remember(v object.Value) {
	if s.enclosing != nil {
		return
	}
	if number := s.memo.add(s.t, v); s.protocol >= 4 {
		s.op(opMemoize)
	} else {
		s.memoNumber(number, opPut, opBinPut, opLongBinPut)
	}
}

// recall writes the opcodes in cleanup and fetches v, if it is in the memo.
// Saving the parts of an object that contains itself puts it there.
func (s *saver) recall(v object.Value, cleanup ...byte) bool {
	number, ok := s.memo.find(s.t, v)
	if ok {
		s.op(cleanup...)
		s.memoNumber(number, opGet, opBinGet, opLongBinGet)
	}
	return ok
}

// savePart saves v, and notes on an error that it is the named part of owner.
func (s *saver) savePart(v, owner object.Value, part string) error {
	if err := s.save(v); err != nil {
		return s.note(err, owner, part)
	}
	return nil
}

func (s *saver) note(err error, owner object.Value, part string) error {
	return object.AddNote(s.t, err, "when serializing %s %s", owner.Type().FullName(), part)
}
