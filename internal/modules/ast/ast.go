// Package ast is the module _ast. Its classes come from package frontend.
package ast

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func init() {
	object.RegisterModule("_ast", func(t *object.Thread, m *object.Module) error {
		classes, err := frontend.NodeClasses(t)
		for _, class := range classes {
			m.Add(t, class)
		}
		m.Add(t,
			bind.Const("PyCF_ALLOW_TOP_LEVEL_AWAIT", frontend.AllowTopLevelAwait),
			bind.Const("PyCF_ONLY_AST", frontend.OnlyAST),
			bind.Const("PyCF_TYPE_COMMENTS", int(syntax.TypeComments)),
			bind.Const("PyCF_OPTIMIZED_AST", frontend.OptimizedAST),
		)
		return err
	})
}
