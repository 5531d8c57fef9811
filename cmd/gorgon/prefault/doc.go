// Package prefault has a spare core fill in the pages of Go's young heap before the program
// comes to them. Faults would otherwise take a third of start-up and a seventh of a short run.
// It changes no memory. Importing it is enough, and it starts before Gorgon's other packages.
package prefault
