package abc

import (
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// revisions counts the events after which a cached answer may change.
var revisions = object.NewPerRuntime[atomic.Int64]()

func init() { ops.ForeseeInstanceCheck = foresee }

func foresee(r *object.Runtime, check *object.Function, class, typ *object.Type) (verdict ops.Verdict, known bool) {
	verdict.Revisions = revisions.Of(r)
	verdict.Revision = verdict.Revisions.Load()
	data, ok := object.Cast[classData](class.Lookup(nameImpl).OrNone(), classDataType)
	if code := check.Code.Load(); !ok || code.QualName != "ABCMeta.__instancecheck__" || !slices.Equal(code.Names, []string{"_abc_instancecheck"}) {
		return verdict, false
	}
	rejected := data.rejected.Load()
	verdict.Holds = data.accepted.has(typ)
	return verdict, verdict.Holds || rejected != nil && rejected.version == registrations.Of(r).Load() && rejected.has(typ)
}
