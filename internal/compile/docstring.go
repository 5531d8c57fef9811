package compile

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// docstringOf returns the string literal that opens a body, or nil.
func docstringOf(body []syntax.Stmt) *syntax.Constant {
	if len(body) == 0 {
		return nil
	}
	if s, ok := body[0].(*syntax.ExprStmt); ok {
		if _, ok := stringLiteral(s.Value); ok {
			return s.Value.(*syntax.Constant)
		}
	}
	return nil
}

func stringLiteral(e syntax.Expr) (string, bool) {
	if c, ok := e.(*syntax.Constant); ok {
		s, ok := c.Value.(string)
		return s, ok
	}
	return "", false
}

// splitDocstring returns the docstring to keep, if any, and the statements to run.
func (c *compiler) splitDocstring(body []syntax.Stmt) (*syntax.Constant, []syntax.Stmt) {
	doc := docstringOf(body)
	switch {
	case doc == nil:
		return nil, body
	case c.Optimize < 2:
		return &syntax.Constant{Span: doc.Span, Value: dedent(doc.Value.(string))}, body[1:]
	case len(body) == 1:
		return nil, []syntax.Stmt{&syntax.Pass{Span: syntax.Span{Line: doc.Line, Col: doc.Col, EndLine: doc.Line, EndCol: doc.Col + 4}}}
	}
	return nil, body[1:]
}

// dedent removes the first line's indentation and the other lines' common margin.
func dedent(doc string) string {
	doc = strings.TrimLeft(expandTabs(doc), " ")
	_, rest, _ := strings.Cut(doc, "\n")
	margin := -1
	for line := range strings.Lines(rest) {
		if n := indentation(line); line[n:] != "\n" && n < len(line) && (margin < 0 || n < margin) {
			margin = n
		}
	}
	if margin <= 0 {
		return doc
	}
	var out strings.Builder
	out.Grow(len(doc))
	out.WriteString(doc[:len(doc)-len(rest)])
	for line := range strings.Lines(rest) {
		out.WriteString(line[min(margin, indentation(line)):])
	}
	return out.String()
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func expandTabs(s string) string {
	const tabSize = 8
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, "\t")
		if !found {
			return out.String() + s
		}
		column := wtf8.Count(before[strings.LastIndexAny(before, "\r\n")+1:])
		out.WriteString(before)
		out.WriteString(strings.Repeat(" ", tabSize-column%tabSize))
		s = after
	}
}
