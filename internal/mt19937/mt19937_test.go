package mt19937

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func TestAgreesWithCPython(t *testing.T) {
	const program = `
import random
for words in 1, 3, 700:
    r = random.Random(sum(i + 1 << 32 * i for i in range(words)))
    for n in range(700):
        print(r.getrandbits(n % 65), int(r.random() * 2**53))
`
	var got strings.Builder
	for _, words := range []int{1, 3, 700} {
		var key []uint32
		for i := range words {
			key = append(key, uint32(i+1))
		}
		var s State
		s.Seed(key)
		for n := range uint(700) {
			fmt.Fprintln(&got, s.Bits(n%65), int64(s.Float64()*(1<<53)))
		}
	}
	if got.String() != string(oracle.Run(t, program, nil)) {
		t.Error("the sequences differ")
	}
}
