package hashes

import (
	"crypto/pbkdf2"
	"hash"

	"github.com/gorgon-py/gorgon/internal/object"
)

// stoppableKey is pbkdf2.Key. In an embedded runtime the hash function checks
// for a stop, and a panic is its only way out of that loop.
func stoppableKey(t *object.Thread, newHash func() hash.Hash, password, salt []byte, iterations, size int) (_ []byte, err error) {
	if !t.Runtime.Embedded {
		return pbkdf2.Key(newHash, string(password), salt, iterations, size)
	}
	defer func() {
		if err != nil {
			_ = recover() // it is the stop's
		}
	}()
	check := func() {
		if err = t.CheckStop(); err != nil {
			panic(err)
		}
	}
	return pbkdf2.Key(func() hash.Hash { return checkingHash{newHash(), check} }, string(password), salt, iterations, size)
}

type checkingHash struct {
	hash.Hash
	check func()
}

func (h checkingHash) Sum(b []byte) []byte {
	h.check()
	return h.Hash.Sum(b)
}
