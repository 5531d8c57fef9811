package thread

import "github.com/gorgon-py/gorgon/internal/object"

// Running counts the threads that Python code has started, or is starting, and that have not ended.
func Running(t *object.Thread) int64 { return registries.Get(t).running.Load() }
