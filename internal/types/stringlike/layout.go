package stringlike

import "github.com/gorgon-py/gorgon/internal/ops"

func init() { ops.Iterators.ASCII, ops.Iterators.Bytes = asciiIteratorType, bytesIteratorType }
