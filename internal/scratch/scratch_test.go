package scratch

import (
	"slices"
	"testing"
)

func TestLoansStartEmptyAndKeepNothingAlive(t *testing.T) {
	var pool Pool[*int]
	for round := range 100 {
		loan := pool.BorrowSized(round)
		if slices.ContainsFunc(loan.Items[:cap(loan.Items)], func(p *int) bool { return p != nil }) {
			t.Fatalf("round %d got an earlier round's item", round)
		}
		if loan.Add(new(round)); len(loan.Items) != round+1 {
			t.Fatalf("round %d has %d items", round, len(loan.Items))
		}
		loan.Return()
	}
}
