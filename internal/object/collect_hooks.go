package object

// releasers is written only by init functions.
var releasers []func(*Thread)

// OnCollection registers release, which lets go of objects that a module holds
// strongly only to spare them a weak pointer and a finalizer. That costs nothing
// for objects in cycles, which Go never finalizes. Call it only from init functions.
func OnCollection(release func(*Thread)) { releasers = append(releasers, release) }

// ReleaseHeld comes before a search for garbage, and before shutdown's finalizers.
func (t *Thread) ReleaseHeld() {
	for _, release := range releasers {
		release(t)
	}
}
