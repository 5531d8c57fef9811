package hashes

import (
	"crypto/hmac"
	"hash"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The instances of authenticatorType are hashers whose state is keyed.
var authenticatorType = object.NewType[hasher]("_hashlib.HMAC", object.ObjectType, 0)

func init() {
	describe := func(t *object.Thread, v object.Value) (object.Value, error) {
		return object.Sprintf(t, "<%s HMAC object @ %#x>", object.Unchecked[hasher](v).algorithm.name, v.ID())
	}
	authenticatorType.Define(object.Spec{Slots: object.Slots{Repr: describe}, Members: func() []object.Member {
		return append(hasherMembers(false),
			bind.F1("copy($self, /)", copyAuthenticator),
			bind.ReadOnly("name", func(h *hasher) object.Value { return object.NewStr("hmac-" + h.algorithm.name).Value() }))
	}})
	// In CPython this is a second implementation, for builds without OpenSSL.
	object.RegisterModule("_hmac", func(t *object.Thread, m *object.Module) error {
		m.Add(t, authenticatorType, bind.Const("UnknownHashError", unsupportedDigest), bind.Const("_GIL_MINSIZE", largeInput),
			bind.F3("new(key, msg=None, digestmod=?)", newAuthenticator),
			bind.F3("compute_digest(key, msg, digest)", authenticate))
		for _, algorithms := range modules {
			for _, a := range algorithms {
				if !a.extendable() {
					m.Add(t, bind.F2("compute_"+a.name+"(key, msg, /)", func(t *object.Thread, key []byte, message object.Value) (object.Value, error) {
						return authenticate(t, key, message, object.Intern(a.name).Value())
					}))
				}
			}
		}
		return nil
	})
}

type savedHash interface {
	hash.Hash
	savedState
}

// cloneable gives crypto/hmac the Clone that it doesn't find on SHA-3.
type cloneable struct {
	savedHash
	algorithm *algorithm
}

func (c cloneable) Clone() (hash.Cloner, error) {
	return cloneable{c.algorithm.copyOf(c.savedHash).(savedHash), c.algorithm}, nil
}

func newAuthenticator(t *object.Thread, key []byte, message, digest object.Value) (object.Value, error) {
	if digest.IsNil() {
		return object.Nil, object.TypeError.Errorf("Missing required parameter 'digestmod'.")
	}
	a, err := fixedSize(t, digest)
	if err != nil {
		return object.Nil, err
	}
	h := &hasher{Header: authenticatorType.ObjectHeader(), algorithm: a, state: hmac.New(func() hash.Hash { return cloneable{a.start().(savedHash), a} }, key)}
	if !message.IsNone() {
		_, err = update(t, h, message)
	}
	return h.Value(), err
}

func authenticate(t *object.Thread, key []byte, message, digest object.Value) (object.Value, error) {
	h, err := newAuthenticator(t, key, message, digest)
	if err != nil {
		return object.Nil, err
	}
	return object.Unchecked[hasher](h).show(t, showBytes), nil
}

func copyAuthenticator(t *object.Thread, h *hasher) (object.Value, error) {
	h.mu.Lock(&t.Thread)
	defer h.mu.Unlock()
	copied, err := h.state.(hash.Cloner).Clone()
	if err != nil {
		return object.Nil, object.ValueError.Errorf("%s", err)
	}
	return (&hasher{Header: authenticatorType.ObjectHeader(), algorithm: h.algorithm, state: copied}).Value(), nil
}
