package contextvars

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/gorgon-py/gorgon/internal/object"
)

func TestEveryVersionMatchesItsMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	variables := make([]variable, 40)
	for i := range variables {
		variables[i].serial = uint64(i)
	}
	var root *binding
	model := map[*variable]object.Value{}
	versions := map[*binding]map[*variable]object.Value{}
	for step := range 3000 {
		v := &variables[random.IntN(len(variables))]
		if model[v] = object.Int(step); random.IntN(3) == 0 {
			delete(model, v)
		}
		root = root.with(v, model[v], v.serial)
		versions[root] = maps.Clone(model)
	}
	for root, model := range versions {
		if size := len(root.appendAll(nil)); size != len(model) {
			t.Fatalf("%d bindings, want %d", size, len(model))
		}
		for i := range variables {
			if v := &variables[i]; root.get(v) != model[v] {
				t.Fatalf("variable %d has the wrong value", i)
			}
		}
	}
}
