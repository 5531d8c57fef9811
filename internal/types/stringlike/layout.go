package stringlike

import "github.com/gorgon-py/gorgon/internal/ops"

func init() {
	ops.Iterators.ASCII, ops.Iterators.Text, ops.Iterators.Bytes = asciiIteratorType, strIteratorType, bytesIteratorType
}
