package object

import "testing"

func TestSpecimensKeepTheirShapes(t *testing.T) {
	start := &Shape{Type: ObjectType, kind: kindPlain, room: 2}
	first := start.With(Intern("x"))
	second := first.With(Intern("y"))
	if a, b := first.Specimen(), second.Specimen(); a.Shape() != first || b.Shape() != second {
		t.Error("one specimen has taken the other's shape")
	}
}
