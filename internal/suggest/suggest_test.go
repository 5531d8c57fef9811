package suggest

import "testing"

func TestClosest(t *testing.T) {
	candidates := []string{"maxsplit", "sep", "Sep_", "encoding"}
	for name, want := range map[string]string{"max_split": "maxsplit", "SEP": "sep", "encodign": "encoding", "errors": "", "sep": "Sep_"} {
		if got := Closest(name, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", name, got, want)
		}
	}
}
