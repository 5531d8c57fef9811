package object

// Ahead says which items a generator may yield with no switch to its consumer,
// because nobody could tell whether the consumer has dealt with them yet.
type Ahead uint8

// The choices.
const (
	NotAhead       Ahead = iota
	AheadOfNumbers       // immediate ones, and bools
	AheadOfAnything
)

// Generators is set by the VM.
var Generators struct {
	Type *Type
	// RunAhead does NextAhead's work, with room on the value stack.
	RunAhead func(t *Thread, generator Value, ahead Ahead, room []Value) (n int, ended bool, err error)
}

// IsGenerator reports whether v is a generator, and no coroutine.
func IsGenerator(v Value) bool { return v.Is(Generators.Type) }

// NextAhead takes items from a generator, all but the last of which ahead allows.
// It stores up to len(into), and may have some even if the generator has ended or raised.
func NextAhead(t *Thread, generator Value, ahead Ahead, into []Value) (n int, ended bool, err error) {
	room := t.Push(len(into))
	n, ended, err = Generators.RunAhead(t, generator, ahead, room)
	copy(into, room[:n])
	t.Pop(room[:n])
	return n, ended, err
}
