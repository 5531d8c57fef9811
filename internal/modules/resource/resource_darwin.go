package resource

import "github.com/gorgon-py/gorgon/internal/object"

func extensionMembers() []object.Member { return nil }
