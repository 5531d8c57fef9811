package sched

import (
	"testing"
	"time"
)

func write(thread *Thread, l *Lock) {
	thread.Acquire(l)
	thread.Release(l)
}

// leftBehind returns locks whose creator is blocked.
func leftBehind(t *testing.T, n int) []Lock {
	creator, locks := started(t), make([]Lock, n)
	for i := range locks {
		locks[i] = creator.NewLock()
	}
	creator.Block(Wait{Kind: ForSleep})
	return locks
}

func TestARetiredTokenIsTakenOverOnlyAfterASwitchPoint(t *testing.T) {
	thread, locks := started(t), leftBehind(t, 2)
	if thread.MayWrite(&locks[1]) {
		t.Fatal("took over a current token")
	}
	if write(thread, &locks[0]); thread.MayWrite(&locks[1]) || !thread.Requested() {
		t.Fatal("did not wait for a switch point")
	}
	if thread.Settle(); !thread.MayWrite(&locks[1]) || !thread.Owns(&locks[1]) {
		t.Error("did not take over")
	}
	if thread.MayWrite(&locks[0]) || thread.MayWrite(new(Lock)) {
		t.Error("took over a free lock")
	}
}

func TestAnotherWriterEndsAStreak(t *testing.T) {
	thread, other := started(t), started(t)
	var l Lock
	for range 3 {
		for range adoptAfter - 1 {
			write(thread, &l)
		}
		if write(other, &l); thread.Owns(&l) || other.Owns(&l) {
			t.Fatal("adopted")
		}
	}
}

func TestAPesteredThreadRestsBeforeItBecomesWary(t *testing.T) {
	o, now := ownership{hasAdopted: true}, time.Second
	for range 10 * pesteredAfter {
		now += pesterWindow / 2
		o.countHandshake(now)
	}
	if o.resting || o.waryEnd != 0 {
		t.Fatal("a few handshakes are no nuisance")
	}
	for range handshakesAtRest {
		o.countHandshake(now)
	}
	if !o.resting || o.waryEnd != 0 {
		t.Fatal("it should only rest")
	}
	for range 2 * pesteredAfter {
		o.countHandshake(now)
	}
	if o.waryEnd != now+warySpell {
		t.Error("it should be wary")
	}
}

func TestAThreadThatKeepsWritingAdoptsALock(t *testing.T) {
	inParallel(1, func(thread *Thread, _ int) {
		var l Lock
		for range adoptAfter {
			if thread.Owns(&l) {
				t.Error("adopted too soon")
			}
			write(thread, &l)
		}
		if !thread.Owns(&l) {
			t.Error("not adopted")
		}
	})
}

func TestAdoptedLocksLoseNoWrites(t *testing.T) {
	const threads, rounds = 4, 20 * adoptAfter
	var locks [2]Lock
	var counts [2]int
	inParallel(threads, func(thread *Thread, index int) {
		for round := range rounds {
			thread.Acquire(&locks[index%2])
			counts[index%2]++
			thread.Release(&locks[index%2])
			if thread.Serve(); round%adoptAfter == 0 {
				thread.acquirePair(&locks[0], &locks[1], false, false)
				counts[0], counts[1] = counts[0]+1, counts[1]-1
				thread.Release(&locks[0])
				thread.Release(&locks[1])
				thread.Block(Wait{Kind: ForSleep})
				thread.Unblock()
			}
		}
	})
	if moved := threads * rounds / adoptAfter; counts != [2]int{2*rounds + moved, 2*rounds - moved} {
		t.Errorf("counted %v in %d rounds", counts, rounds)
	}
}
