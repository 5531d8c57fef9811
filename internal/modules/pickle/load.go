package pickle

import (
	"github.com/gorgon-py/gorgon/internal/object"
)

// A loader runs the stack machine that reads one pickle.
type loader struct {
	t *object.Thread
	loadOptions
	input
	memo     *loadMemo
	owner    *unpickler // or nil
	protocol int

	stack []object.Value
	marks []int
	// Most pickles need no more room than this.
	firstStack [24]object.Value
	firstMarks [4]int
	names      [16]*object.Str // see interned
}

// A step carries out one opcode.
type step func(l *loader) error

// pushing makes a step of an opcode that leaves one new value on the stack.
func pushing(produce func(l *loader) (object.Value, error)) step {
	return func(l *loader) error {
		v, err := produce(l)
		l.stack = append(l.stack, v)
		return err
	}
}

func constant(v object.Value) step {
	return pushing(func(*loader) (object.Value, error) { return v, nil })
}

// An operand reads the argument of an opcode from the input.
type operand func(l *loader) ([]byte, error)

func fixed(size uint64) operand { return func(l *loader) ([]byte, error) { return l.next(size) } }
func counted(size int) operand  { return func(l *loader) ([]byte, error) { return l.nextCounted(size) } }
func signedCounted(opcode string) operand {
	return func(l *loader) ([]byte, error) { return l.nextSignedCounted(opcode) }
}

var line operand = (*loader).nextLine

// as makes a step that pushes the operand, converted.
func (read operand) as(convert func(l *loader, data []byte) (object.Value, error)) step {
	return func(l *loader) error {
		data, err := read(l)
		if err != nil {
			return err
		}
		v, err := convert(l, data)
		l.stack = append(l.stack, v)
		return err
	}
}

// An items function pops the values that an opcode takes. They are valid until the next push.
type items func(l *loader) ([]object.Value, error)

func top(n int) items { return func(l *loader) ([]object.Value, error) { return l.pop(n) } }

var marked items = (*loader).popToMark

// as makes a step that pushes what is built from the values.
func (take items) as(build func(l *loader, values []object.Value) (object.Value, error)) step {
	return pushing(func(l *loader) (object.Value, error) {
		values, err := take(l)
		if err != nil {
			return object.Nil, err
		}
		return build(l, values)
	})
}

// into makes a step that applies the values to the one beneath them.
func (take items) into(apply func(l *loader, target object.Value, values []object.Value) error) step {
	return func(l *loader) error {
		values, err := take(l)
		if err != nil {
			return err
		}
		target, err := l.peek()
		if err != nil {
			return err
		}
		return apply(l, target, values)
	}
}

func (l *loader) load() (object.Value, error) {
	l.stack, l.marks = l.firstStack[:0], l.firstMarks[:0]
	steps := steps()
	for {
		l.runCommon()
		opcode, err := l.next(1)
		switch {
		case err != nil && object.ErrorIs(err, unpicklingError):
			return object.Nil, object.EOFError.Errorf("Ran out of input")
		case err != nil:
			return object.Nil, err
		case opcode[0] == opStop:
			return l.peek()
		case steps[opcode[0]] == nil:
			return object.Nil, invalidOpcode(opcode[0])
		}
		if err = steps[opcode[0]](l); err == nil {
			err = l.t.Poll()
		}
		if err != nil {
			return object.Nil, err
		}
	}
}

func invalidOpcode(c byte) error {
	if ' ' <= c && c <= '~' && c != '\'' && c != '\\' {
		return unpicklingError.Errorf("invalid load key, '%c'.", c)
	}
	return unpicklingError.Errorf(`invalid load key, '\x%02x'.`, c)
}

// require fails unless n values lie above the latest mark.
func (l *loader) require(n int) error {
	switch {
	case l.has(n):
		return nil
	case len(l.marks) > 0:
		return unpicklingError.Errorf("unexpected MARK found")
	}
	return unpicklingError.Errorf("unpickling stack underflow")
}

func (l *loader) peek() (object.Value, error) {
	if err := l.require(1); err != nil {
		return object.Nil, err
	}
	return l.stack[len(l.stack)-1], nil
}

func (l *loader) pop(n int) (values []object.Value, _ error) {
	if err := l.require(n); err != nil {
		return nil, err
	}
	l.stack, values = l.stack[:len(l.stack)-n], l.stack[len(l.stack)-n:]
	return values, nil
}

func (l *loader) mark() error {
	l.marks = append(l.marks, len(l.stack))
	return nil
}

func (l *loader) popToMark() ([]object.Value, error) {
	last := len(l.marks) - 1
	if last < 0 {
		return nil, unpicklingError.Errorf("could not find MARK")
	}
	n := len(l.stack) - l.marks[last]
	l.marks = l.marks[:last]
	return l.pop(n)
}

// discard drops the top of the stack, which may be a mark.
func (l *loader) discard() (err error) {
	if last := len(l.marks) - 1; last >= 0 && l.marks[last] == len(l.stack) {
		l.marks = l.marks[:last]
	} else {
		_, err = l.pop(1)
	}
	return err
}

func (l *loader) discardToMark() error {
	_, err := l.popToMark()
	return err
}

func (l *loader) setProtocol() error {
	protocol, err := l.nextUnsigned(1)
	if protocol > highestProtocol {
		return object.ValueError.Errorf("unsupported pickle protocol: %d", protocol)
	}
	if l.protocol = int(protocol); l.owner != nil {
		l.owner.protocol.Store(l.protocol)
	}
	return err
}

// A number reads the index of a memo entry, or an extension code.
type number func(l *loader) (int, error)

func binaryNumber(size int) number {
	return func(l *loader) (int, error) {
		n, err := l.nextUnsigned(size)
		return int(n), err
	}
}

func textNumber(l *loader) (int, error) {
	digits, err := l.nextLine()
	if err != nil {
		return 0, err
	}
	v, err := l.parseInt(digits)
	if err != nil {
		return 0, err
	}
	return object.Size(l.t, v, object.OverflowError)
}

func (read number) get(l *loader) error {
	n, err := read(l)
	if err != nil {
		return err
	}
	v := l.memo.get(l.t, n)
	if v.IsNil() {
		return unpicklingError.Errorf("Memo value not found at index %d", n)
	}
	l.stack = append(l.stack, v)
	return nil
}

func (read number) put(l *loader) error {
	n, err := read(l)
	if err != nil {
		return err
	} else if n < 0 {
		return object.ValueError.Errorf("negative PUT argument")
	}
	return l.memoize(n)
}

func (l *loader) memoize(n int) error {
	v, err := l.peek()
	if err == nil {
		l.memo.put(l.t, n, v)
	}
	return err
}
