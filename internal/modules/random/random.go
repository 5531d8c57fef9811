// Package random implements _random, the generator behind the random module.
package random

import (
	"math/big"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/mt19937"
	"github.com/gorgon-py/gorgon/internal/object"
)

type generator struct {
	object.Header
	lock  object.Lock
	state mt19937.State
}

var generatorType = object.NewType[generator]("_random.Random", object.ObjectType, object.Subclassable)

func init() {
	generatorType.Define(object.Spec{
		Doc: "Random() -> a Mersenne Twister with its own state.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("Random($type, /, *args, **kwargs)", newGenerator)),
				bind.Init(bind.F2("Random($self, x=None, /)", seed)),
				bind.F1("random($self, /)", random),
				bind.F2("getrandbits($self, k, /)", getRandBits),
				bind.F2("seed($self, n=None, /)", seed),
				bind.F1("getstate($self, /)", getState),
				bind.F2("setstate($self, state, /)", setState),
			}
		},
	})
	object.RegisterModule("_random", func(t *object.Thread, m *object.Module) error {
		m.Add(t, generatorType)
		return nil
	})
}

func newGenerator(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	g := object.New[generator](t, object.Unchecked[object.Type](args[0]))
	g.lock = t.NewLock()
	return g.Value(), nil
}

func random(t *object.Thread, g *generator) (object.Value, error) {
	t.Acquire(&g.lock)
	f := g.state.Float64()
	t.Release(&g.lock)
	return object.Float(f), nil
}

func getRandBits(t *object.Thread, g *generator, k object.Value) (object.Value, error) {
	switch n, err := object.Uint(t, k, 64); {
	case err != nil:
		return object.Nil, err
	case n <= 64:
		t.Acquire(&g.lock)
		word := g.state.Bits(uint(n))
		t.Release(&g.lock)
		return object.Uint64(word), nil
	case n/8 > object.MaxAlloc:
		return object.Nil, object.NoMemory()
	default:
		return g.manyBits(t, uint(n)), nil
	}
}

func (g *generator) manyBits(t *object.Thread, n uint) object.Value {
	if n <= 128 {
		t.Acquire(&g.lock)
		defer t.Release(&g.lock)
		low := g.state.Bits(64)
		return object.Uint128(g.state.Bits(n-64), low)
	}
	words := make([]big.Word, (n+63)/64)
	t.Acquire(&g.lock)
	for i := range words {
		words[i] = big.Word(g.state.Bits(min(n-uint(i)*64, 64)))
	}
	t.Release(&g.lock)
	return object.Big(new(big.Int).SetBits(words))
}

func seed(t *object.Thread, g *generator, n object.Value) (object.Value, error) {
	number, err := seedNumber(t, n)
	if err != nil {
		return object.Nil, err
	}
	key := make([]uint32, max(1, (number.BitLen()+31)/32))
	for i := range (number.BitLen() + 31) / 32 {
		key[i] = uint32(number.Bits()[i/2] >> (i % 2 * 32))
	}
	t.Acquire(&g.lock)
	g.state.Seed(key)
	t.Release(&g.lock)
	return object.None, nil
}

var generatorsSeeded = object.NewPerRuntime[atomic.Int64]()

// seedNumber returns the number whose magnitude is the key for the seed n.
func seedNumber(t *object.Thread, n object.Value) (*big.Int, error) {
	switch {
	case object.IsInt(n):
		return object.BigOf(n), nil
	case n.IsNone() && t.Runtime.Config.Schedule: // a replay must draw the same numbers
		number := new(big.Int).SetUint64(t.Runtime.Config.ScheduleSeed)
		return number.Lsh(number, 64).Add(number, big.NewInt(generatorsSeeded.Get(t).Add(1))), nil
	case n.IsNone():
		entropy := make([]byte, 4*mt19937.Size)
		if err := t.Runtime.Host.Random(entropy); err != nil {
			return nil, object.OSErrorFrom(t, err)
		}
		return new(big.Int).SetBytes(entropy), nil
	}
	hash, err := object.Hash(t, n)
	return new(big.Int).SetUint64(uint64(hash)), err
}

func getState(t *object.Thread, g *generator) (object.Value, error) {
	items := make([]object.Value, mt19937.Size+1)
	t.Acquire(&g.lock)
	for i, word := range &g.state.Words {
		items[i] = object.Int(int(word))
	}
	items[mt19937.Size] = object.Int(g.state.Next)
	t.Release(&g.lock)
	return object.NewTuple(items...).Value(), nil
}

func setState(t *object.Thread, g *generator, v object.Value) (object.Value, error) {
	tuple, ok := object.AsTuple(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("state vector must be a tuple")
	}
	if tuple.Len() != mt19937.Size+1 {
		return object.Nil, object.ValueError.Errorf("state vector is the wrong size")
	}
	var state mt19937.State
	var err error
	for i := 0; i < mt19937.Size && err == nil; i++ {
		state.Words[i], err = stateWord(tuple.At(i))
	}
	if err == nil {
		state.Next, err = object.Size(t, tuple.At(mt19937.Size), object.OverflowError)
	}
	if err != nil {
		return object.Nil, err
	}
	if uint(state.Next) > mt19937.Size {
		return object.Nil, object.ValueError.Errorf("invalid state")
	}
	t.Acquire(&g.lock)
	g.state = state
	t.Release(&g.lock)
	return object.None, nil
}

func stateWord(v object.Value) (uint32, error) {
	switch {
	case !object.IsInt(v):
		return 0, object.TypeError.Errorf("an integer is required")
	case object.Sign(v) < 0:
		return 0, object.OverflowError.Errorf("can't convert negative value to unsigned int")
	case !object.BigOf(v).IsUint64():
		return 0, object.OverflowError.Errorf("Python int too large to convert to C unsigned long")
	}
	return uint32(object.BigOf(v).Uint64()), nil
}
