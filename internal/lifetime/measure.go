package lifetime

import "github.com/gorgon-py/gorgon/internal/object"

// Measure estimates the bytes that t's runtime can reach. It asks giveUp now and then.
func Measure(t *object.Thread, giveUp func() bool) (bytes int64, complete bool) {
	t.StopWorld(func() {
		var scale object.Scale
		var pending []object.Value
		references := 0
		w := object.NewWalker(func(v object.Value) {
			if references++; complete && references%8192 == 0 && giveUp() {
				complete = false
			}
			if complete && scale.Add(v) && IsContainer(v) {
				pending = append(pending, v)
			}
		})
		complete = true
		for _, thread := range t.Runtime.Threads() {
			Frames(thread, w.Visit)
			w.Stack(thread)
			w.Thread(thread)
			scale.AddThread(thread)
		}
		w.Runtime(t.Runtime)
		for len(pending) > 0 && complete {
			v := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			w.Object(v)
		}
		bytes = scale.Total
	})
	return bytes, complete
}
