package hashes

import (
	"hash"
	"math"
	"math/bits"
	"strings"
	"sync"

	"golang.org/x/crypto/scrypt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// constructorPrefix starts the names under which hashlib looks for _hashlib's constructors.
const constructorPrefix = "openssl_"

var unsupportedDigest = object.NewExceptionType("_hashlib.UnsupportedDigestmodError", object.ValueError)

func init() {
	object.RegisterModule("_hashlib", func(t *object.Thread, m *object.Module) error {
		var names []string
		constructors := object.NewDict(t)
		for _, algorithms := range modules {
			for _, a := range algorithms {
				key, constructor := a.constructor(constructorPrefix).Build(nil, m)
				m.Set(t, key, constructor)
				if err := constructors.Set(t, constructor, object.Intern(a.name).Value()); err != nil {
					return err
				}
				names = append(names, a.name)
			}
		}
		m.Set(t, "_constructors", object.NewMappingProxy(constructors.Value()))
		compare, err := object.ImportFrom(t, "_operator", "_compare_digest")
		if err != nil {
			return err
		}
		known, err := object.Call(t, object.FrozenSetType.Value(), object.StrTuple(names...).Value())
		if err != nil {
			return err
		}
		m.Add(t, unsupportedDigest, authenticatorType, bind.Const("_GIL_MINSIZE", largeInput),
			bind.Const("openssl_md_meth_names", known), bind.Const("compare_digest", compare),
			bind.F0("get_fips_mode()", func(*object.Thread) (object.Value, error) { return object.Int(0), nil }),
			bind.F4("new(name, data=?, *, usedforsecurity=True, string=?)", newByName),
			bind.F3("hmac_new(key, msg=b'', digestmod=?)", newAuthenticator),
			bind.F3("hmac_digest(key, msg, digest)", authenticate),
			bind.F5("pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)", deriveByIteration),
			bind.F7("scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)", deriveByMemory))
		return nil
	})
}

func byName(name string) (*algorithm, error) {
	if a := algorithmsByName()[plainName(name)]; a != nil {
		return a, nil
	}
	return nil, unsupportedDigest.Errorf("unsupported hash type %s", name)
}

func plainName(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "-", ""), "_", "")
}

var algorithmsByName = sync.OnceValue(func() map[string]*algorithm {
	known := map[string]*algorithm{}
	for _, algorithms := range modules {
		for _, a := range algorithms {
			known[plainName(a.name)] = a
		}
	}
	return known
})

func newByName(t *object.Thread, name string, data object.Value, _ bool, text object.Value) (object.Value, error) {
	a, err := byName(name)
	if err != nil {
		return object.Nil, err
	}
	return a.newHasher(t, a.start().(state), data, text)
}

// fixedSize finds an algorithm that can be keyed, by its name or its constructor in _hashlib.
func fixedSize(t *object.Thread, v object.Value) (a *algorithm, err error) {
	if name, ok := object.AsStr(v); ok {
		a, err = byName(name.String())
	} else if f, ok := object.AsBuiltin(v); ok && strings.HasPrefix(f.Name.String(), constructorPrefix) {
		a, err = byName(strings.TrimPrefix(f.Name.String(), constructorPrefix))
	}
	if err == nil && (a == nil || a.extendable()) {
		err = object.Raisef(t, unsupportedDigest, "Unsupported digestmod %v", v)
	}
	return a, err
}

func (a *algorithm) newHash() hash.Hash { return a.start().(hash.Hash) }

func derive(t *object.Thread, size int, job func() ([]byte, error)) (object.Value, error) {
	if size < 1 {
		return object.Nil, object.ValueError.Errorf("key length must be greater than 0.")
	} else if size > math.MaxInt32 {
		return object.Nil, object.OverflowError.Errorf("key length is too great.")
	} else if err := object.CheckAlloc(size, 1); err != nil {
		return object.Nil, err
	}
	t.Block(sched.Wait{Kind: sched.ForWork})
	key, err := job()
	t.Unblock()
	if stopped, ok := err.(*object.Exception); ok {
		return object.Nil, stopped
	} else if err != nil {
		return object.Nil, object.ValueError.Errorf("%s", err)
	}
	return object.NewBytes(key).Value(), nil
}

func deriveByIteration(t *object.Thread, name *object.Str, password, salt []byte, iterations int, length object.Value) (object.Value, error) {
	a, err := fixedSize(t, name.Value())
	if err != nil {
		return object.Nil, err
	} else if iterations < 1 {
		return object.Nil, object.ValueError.Errorf("iteration value must be greater than 0.")
	} else if iterations > math.MaxInt32 {
		return object.Nil, object.OverflowError.Errorf("iteration value is too great.")
	}
	size := a.newHash().Size()
	if !length.IsNone() {
		if size, err = object.Size(t, length, object.OverflowError); err != nil {
			return object.Nil, err
		}
	}
	return derive(t, size, func() ([]byte, error) { return stoppableKey(t, a.newHash, password, salt, iterations, size) })
}

func deriveByMemory(t *object.Thread, password, salt []byte, cost, blockSize, parallelism, allowed, size int) (object.Value, error) {
	const defaultMemory, bytesPerBlock = 32 << 20, 128
	if allowed == 0 {
		allowed = defaultMemory
	}
	switch {
	case cost < 2 || bits.OnesCount(uint(cost)) != 1:
		return object.Nil, object.ValueError.Errorf("n must be a power of 2.")
	case allowed < 0 || allowed > math.MaxInt32:
		return object.Nil, object.ValueError.Errorf("maxmem must be positive and smaller than %d", math.MaxInt32)
	case blockSize < 1 || parallelism < 1 || parallelism > allowed/bytesPerBlock/blockSize-cost-2:
		return object.Nil, object.ValueError.Errorf("Invalid parameter combination for n, r, p, maxmem.")
	case (cost+parallelism)*blockSize*bytesPerBlock > t.Runtime.MaxAlloc:
		return object.Nil, object.NoMemory()
	}
	return derive(t, size, func() ([]byte, error) { return scrypt.Key(password, salt, cost, blockSize, parallelism, size) })
}
