package text

import (
	"math"
	"strconv"
	"testing"
)

func TestIntsAgreeWithStrconv(t *testing.T) {
	numbers := []int{math.MinInt, math.MaxInt}
	for _, power := range PowersOfTen[:19] {
		numbers = append(numbers, int(power), int(power)-1, -int(power), 1-int(power), int(power)/7)
	}
	for _, n := range numbers {
		want, room := strconv.Itoa(n), make([]byte, IntWidth(n))
		if PutInt(room, n); string(room) != want || string(AppendInt([]byte("x"), n)) != "x"+want {
			t.Errorf("%d gave %q and %q", n, room, AppendInt(nil, n))
		}
	}
}
