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

// BeforeGoCollection comes before one that must find all garbage.
func (r *Runtime) BeforeGoCollection() {
	r.armAll()
	weakRefTables.Of(r).fadeAll(true)
}

// AfterGoCollection queues the callbacks of the weak references whose referents it found
// dead, and leaves what the nurseries hold to the next one. Any goroutine may call it.
func (r *Runtime) AfterGoCollection() {
	table := weakRefTables.Of(r)
	for _, ref := range table.sweep(r) {
		r.Enqueue(ref.CallBack)
	}
	table.fadeAll(false)
	r.armAll()
}
