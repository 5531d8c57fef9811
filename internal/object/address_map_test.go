package object

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func TestAddressMapActsAsAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, span := range []int{4, 600, 100_000} {
		var m addressMap[int]
		model := map[uintptr]int{}
		for step := 1; step < 20_000; step++ {
			address := uintptr(rng.IntN(span)) * 1000
			if m.get(address) != model[address] {
				t.Fatalf("get(%d) = %d, want %d", address, m.get(address), model[address])
			}
			if rng.IntN(2) == 0 {
				m.set(address, step)
				model[address] = step
			} else if got := m.remove(address); got != model[address] {
				t.Fatalf("remove(%d) = %d, want %d", address, got, model[address])
			} else {
				delete(model, address)
			}
		}
		if !maps.Equal(maps.Collect(m.all), model) || len(m.pages) > len(model)+1 {
			t.Fatalf("%d pages hold %d entries, want %d", len(m.pages), len(maps.Collect(m.all)), len(model))
		}
	}
}

func TestNurseryAgesEachItemOnceAndHoldsAQuarter(t *testing.T) {
	var n Nursery[int]
	aged := map[int]int{}
	age := func(i int) { aged[i]++ }
	const total = 5 * NurseryLimit
	for i := 1; i <= total; i++ {
		if n.Add(i, 0, age); i-len(aged) > min(i/4, NurseryLimit) {
			t.Fatalf("it holds %d of %d", i-len(aged), i)
		}
	}
	n.Drain(age)
	for i := 1; i <= total; i++ {
		if aged[i] != 1 {
			t.Fatalf("item %d aged %d times", i, aged[i])
		}
	}
}
