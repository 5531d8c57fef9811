package pickle

import (
	"github.com/gorgon-py/gorgon/internal/object"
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

	out        []byte
	frameStart int
}

func (s *saver) dump(v object.Value) error {
	const usualSize = 256
	if s.out = make([]byte, 0, usualSize); s.protocol >= 2 {
		s.op(opProto, byte(s.protocol))
	}
	s.openFrame()
	if err := s.save(v); err != nil {
		return err
	}
	s.op(opStop)
	s.closeFrame()
	return s.flush()
}

func (s *saver) save(v object.Value) error {
	if err := s.endFullFrame(); err != nil {
		return err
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
	defer s.t.Leave()
	if err := s.t.Poll(); err != nil {
		return err
	}
	if s.enclosing != nil {
		return s.saveAcyclic(v)
	}
	return s.saveCompound(v)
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

// remember enters v, which is on top of the stack, in the memo.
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
