package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Sequence and mapping patterns. Class patterns are in classes.go.

// matchKind translates MATCH_SEQUENCE or MATCH_MAPPING. A class can gain the flag by registering with an abstract one.
func (b *builder) matchKind(flag object.Flags) {
	b.byType(b.in().List[0], func(typ *object.Type) {
		if typ.Has(object.Heap) {
			b.generic()
		} else {
			b.produce(constantValue(object.Bool(typ.Has(flag))))
		}
	})
}

func (b *builder) subjectLength(v value) {
	b.byClass(v, b.in().Seen[0], sized&^vm.SeenStr, func(typ *object.Type) { b.produceNumber(b.length(v, typ)) })
}
