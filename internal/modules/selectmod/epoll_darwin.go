package selectmod

import "github.com/gorgon-py/gorgon/internal/object"

func epollMembers() []object.Member { return nil }
