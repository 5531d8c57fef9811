package posix

import (
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var unameResult = structseq.New(structseq.Spec{
	Name: "posix.uname_result", Doc: "uname_result: Result from os.uname().", Fields: "sysname nodename release version machine",
})

func systemMembers() []object.Member {
	return []object.Member{
		unameResult, bind.F0("uname()", uname),
		bind.F0("_create_environ()", func(t *object.Thread) (object.Value, error) { return environ(t), nil }),
		bind.F2("putenv(name, value, /)", putEnv),
		bind.F1("unsetenv(name, /)", unsetEnv),
		bind.F1("strerror(code, /)", func(_ *object.Thread, code int32) (object.Value, error) {
			return decoded(object.Strerror(unix.Errno(code))), nil
		}),
		bind.F1("urandom(size, /)", random),
		bind.F0("cpu_count()", func(t *object.Thread) (object.Value, error) {
			if chosen := t.Runtime.Config.CPUCount; chosen > 0 {
				return object.Int(chosen), nil
			}
			return object.Int(t.Runtime.Host.CPUCount()), nil
		}),
		bind.F0("sched_yield()", func(t *object.Thread) (object.Value, error) {
			return oscall.None(t, func(host.Host) error {
				runtime.Gosched()
				return nil
			})
		}),
	}
}

func environ(t *object.Thread) object.Value {
	variables := object.NewDict(t)
	for _, variable := range t.Runtime.Host.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			_, _ = variables.SetDefault(t, bytesValue(name), bytesValue(value)) // bytes always hash
		}
	}
	return variables.Value()
}

func errVariableName() error { return object.ValueError.Errorf("illegal environment variable name") }

func putEnv(t *object.Thread, name, value oscall.Encoded) (object.Value, error) {
	if strings.Contains(string(name), "=") {
		return object.Nil, errVariableName()
	}
	return audit("os.putenv", bytesValue(string(name)), bytesValue(string(value))).then(t, func(h host.Host) error {
		return h.Setenv(string(name), string(value))
	})
}

func unsetEnv(t *object.Thread, name oscall.Encoded) (object.Value, error) {
	return audit("os.unsetenv", bytesValue(string(name))).then(t, func(h host.Host) error {
		if name == "" || strings.Contains(string(name), "=") {
			return unix.EINVAL
		}
		return h.Unsetenv(string(name))
	})
}

func uname(t *object.Thread) (object.Value, error) {
	text := func(field []byte) object.Value { return decoded(unix.ByteSliceToString(field)) }
	return get(t, host.Host.Uname, func(u unix.Utsname) object.Value {
		return unameResult.Make(t, text(u.Sysname[:]), text(u.Nodename[:]), text(u.Release[:]), text(u.Version[:]), text(u.Machine[:]))
	})
}

func random(t *object.Thread, size int) (object.Value, error) {
	if size < 0 {
		return object.Nil, object.ValueError.Errorf("negative argument not allowed")
	}
	return randomBytes(t, size)
}

func randomBytes(t *object.Thread, size int) (object.Value, error) {
	return readBytes(t, size, func(p []byte) (int, error) {
		return size, oscall.Do(t, func(h host.Host) error { return h.Random(p) })
	})
}
