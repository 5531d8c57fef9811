package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// features gives the flag that each __future__ feature sets.
var features = map[string]bc.Flags{
	"nested_scopes": 0, "generators": 0, "division": 0, "absolute_import": 0,
	"with_statement": 0, "print_function": 0, "unicode_literals": 0, "generator_stop": 0,
	"barry_as_FLUFL": bc.FlagFutureBarryAsBDFL, "annotations": bc.FlagFutureAnnotations,
}

func isFuture(s *syntax.ImportFrom) bool { return s.Level == 0 && s.Module == "__future__" }

// readFutures applies the future statements at the head of a program.
func (c *compiler) readFutures(body []syntax.Stmt) {
	if docstringOf(body) != nil {
		body = body[1:]
	}
	c.futureEnd = nowhere
	for _, s := range body {
		imp, ok := s.(*syntax.ImportFrom)
		if !ok || !isFuture(imp) {
			return
		}
		for _, a := range imp.Names {
			flag, known := features[a.Name]
			if a.Name == "braces" {
				fail(a.Span, "not a chance")
			} else if !known {
				fail(a.Span, "future feature %.100s is not defined", a.Name)
			}
			c.Futures |= flag
		}
		c.futureEnd = imp.Span
	}
}

func (c *compiler) checkFuturePlacement(s *syntax.ImportFrom) {
	end := c.futureEnd
	if isFuture(s) && (s.Line > end.Line || s.Line == end.EndLine && s.Col > end.EndCol) {
		fail(s.Span, "from __future__ imports must occur at the beginning of the file")
	}
}

func (c *compiler) stringAnnotations() bool { return c.Futures&bc.FlagFutureAnnotations != 0 }
