// Package sysconst lists the operating system's named constants, in one table
// for each module that exposes them.
package sysconst

//go:generate go run ./gen

// A Constant is a name from the system's headers, with its value.
type Constant struct {
	Name  string
	Value int64
}
