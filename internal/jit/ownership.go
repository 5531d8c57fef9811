package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// Writing to objects, and reading several of their parts at once, with no lock; see sched.Lock.

// owns goes on if the thread may write to the object with the lock. It reports
// false if the path has ended instead.
func (b *builder) owns(lock place) bool {
	owned := b.isOwned(lock)
	if !sched.HandoversAreCommon() || !b.mayExit() || b.holds(owned) {
		return b.assuming(owned)
	}
	b.available(expression{op: ssa.Helper, a: owned.x}, func() *ssa.Value {
		b.currentExit()
		return b.usually(owned, given(b.word(object.True)), func() *ssa.Value { return b.present(b.help(takeOver, lock.base, b.number(lock.offset))) })
	})
	return true
}

func (b *builder) isOwned(lock place) condition {
	return equal(b.loadFixed(ssa.Int, lock), b.loadFixed(ssa.Int, b.ofThread(sched.TokenOffset)))
}

// mayRead tests whether no other thread can change a list before this one polls.
func (b *builder) mayRead(list *ssa.Value) condition {
	word, token := b.loadFixed(ssa.Int, field(list, unsafe.Offsetof(anyList.Lock))), b.loadFixed(ssa.Int, b.ofThread(sched.TokenOffset))
	return equal(word, b.choose(equal(word, token), token, b.number(sched.OpenLock)))
}

// readAtOnce runs read, and goes on if what that has loaded from a list is of one moment. It reports false if the path has ended instead.
func (b *builder) readAtOnce(list *ssa.Value, read func()) bool {
	mayRead := b.mayRead(list)
	if !sched.HandoversAreCommon() {
		goesOn := b.assuming(mayRead)
		if goesOn {
			read()
		}
		return goesOn
	}
	read()
	// Nobody has written since a token was retired, if the lock still has it.
	epochsAgo := b.either(mayRead, false, given(b.number(0)), func() *ssa.Value {
		word := b.load(ssa.Int, field(list, unsafe.Offsetof(anyList.Lock)))
		slot := b.integer(ssa.And, b.integer(ssa.Shr, word, b.number(sched.EpochBits)), b.number(sched.NumRetired-1))
		return b.integer(ssa.Sub, b.load(ssa.Int, b.ofThread(sched.RetiredOffset).item(slot)), word)
	})
	return b.assuming(below(epochsAgo, b.number(1<<sched.EpochBits)))
}
