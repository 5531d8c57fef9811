// Package suggest finds the name that a misspelt one probably meant.
package suggest

const (
	maxCandidates = 750
	maxLength     = 40
	// An edit costs editCost, unless it only changes a letter's case.
	editCost, caseCost = 2, 1
)

// Closest returns the candidate nearest to name, or "" if none is near.
func Closest(name string, candidates []string) (best string) {
	if len(candidates) >= maxCandidates {
		return ""
	}
	bestCost := int(^uint(0) >> 1)
	for _, candidate := range candidates {
		// No more than a third of the characters may differ.
		limit := min((len(name)+len(candidate)+3)*editCost/6, bestCost-1)
		if cost := distance(name, candidate); candidate != name && cost <= limit {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// DidYouMean returns the sentence that ends an error about name, or "".
func DidYouMean(name string, candidates []string) string {
	if best := Closest(name, candidates); best != "" {
		return ". Did you mean '" + best + "'?"
	}
	return ""
}

func distance(a, b string) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if a == "" || b == "" || len(a) > maxLength || len(b) > maxLength {
		return (len(a) + len(b)) * editCost
	}
	var row [maxLength + 1]int
	for j := range len(b) + 1 {
		row[j] = j * editCost
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += editCost
		for j := range len(b) {
			cost := min(diagonal+replaceCost(a[i], b[j]), row[j]+editCost, row[j+1]+editCost)
			diagonal, row[j+1] = row[j+1], cost
		}
	}
	return row[len(b)]
}

func replaceCost(x, y byte) int {
	switch lower := x | 0x20; {
	case x == y:
		return 0
	case lower == y|0x20 && 'a' <= lower && lower <= 'z':
		return caseCost
	}
	return editCost
}
