package ssl

import (
	"crypto/tls"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

func contextAttributes() []object.Member {
	return []object.Member{
		bind.ReadOnly("protocol", func(c *context) object.Value { return object.Int(c.protocol) }),
		attribute("check_hostname", func(c *configuration) object.Value { return object.Bool(c.Host) }, setCheckHostname),
		attribute("verify_mode", func(c *configuration) object.Value { return object.Int(int(c.Policy)) }, setVerifyMode),
		attribute("options", func(c *configuration) object.Value { return object.Uint64(c.options) }, setOptions),
		number("verify_flags", func(c *configuration) *int { return &c.verifyFlags }, anyNumber),
		number("_host_flags", func(c *configuration) *int { return &c.hostFlags }, anyNumber),
		number("num_tickets", func(c *configuration) *int { return &c.tickets }, checkTickets),
		number("minimum_version", func(c *configuration) *int { return &c.minimum }, versionCheck(newestVersion, tls.VersionTLS13)),
		number("maximum_version", func(c *configuration) *int { return &c.maximum }, versionCheck(oldestVersion, tls.VersionTLS10)),
		bind.GetSet("sni_callback", func(_ *object.Thread, c *context) (object.Value, error) {
			return c.sniCallback.Load().OrNone(), nil
		}, setSNICallback),
		bind.GetSet("keylog_filename", func(_ *object.Thread, c *context) (object.Value, error) {
			return c.keyLogName.Load().OrNone(), nil
		}, func(t *object.Thread, c *context, name object.Value) error { return setKeyLog(t, c, name.OrNone()) }),
		// None is how a library without post-handshake authentication shows it.
		bind.ReadOnly("post_handshake_auth", func(*context) object.Value { return object.None }),
		attribute("_msg_callback", func(*configuration) object.Value { return object.None },
			func(_ *object.Thread, _ *context, v object.Value) error {
				if v.IsNone() {
					return nil
				}
				return unsupported("tracing messages")
			}),
	}
}

func attribute(name string, get func(*configuration) object.Value, set func(*object.Thread, *context, object.Value) error) object.Member {
	return bind.GetSet(name,
		func(_ *object.Thread, c *context) (object.Value, error) { return get(c.current.Load()), nil },
		func(t *object.Thread, c *context, v object.Value) error {
			if v.IsNil() {
				return object.AttributeError.Errorf("cannot delete attribute")
			}
			return set(t, c, v)
		})
}

// A numberCheck returns the number to store in place of the one given.
type numberCheck func(t *object.Thread, c *context, n int) (int, error)

func number(name string, field func(*configuration) *int, check numberCheck) object.Member {
	return attribute(name,
		func(config *configuration) object.Value { return object.Int(*field(config)) },
		func(t *object.Thread, c *context, v object.Value) error {
			n, err := object.Size(t, v, object.OverflowError)
			if err == nil {
				n, err = check(t, c, n)
			}
			if err == nil {
				_, err = c.set(func(config *configuration) { *field(config) = n })
			}
			return err
		})
}

func anyNumber(_ *object.Thread, _ *context, n int) (int, error) { return n, nil }

func checkTickets(_ *object.Thread, c *context, n int) (int, error) {
	if n < 0 {
		return 0, object.ValueError.Errorf("value must be non-negative")
	}
	if c.protocol != protocolServer {
		return 0, object.ValueError.Errorf("SSLContext is not a server context.")
	}
	return n, nil
}

// versionCheck checks a bound on versions, for which the far extreme stands for a real version.
func versionCheck(extreme, meaning int) numberCheck {
	return func(t *object.Thread, c *context, v int) (int, error) {
		switch {
		case c.protocol >= protocolTLS10 && c.protocol <= protocolTLS12:
			return 0, object.ValueError.Errorf("The context's protocol doesn't support modification of highest and lowest version.")
		case v == extreme:
			return meaning, nil
		case v >= versionSSL3 && v < tls.VersionTLS12:
			return v, deprecated(t, "ssl.TLSVersion."+[...]string{"SSLv3", "TLSv1", "TLSv1_1"}[v-versionSSL3]+" is deprecated")
		case v != oldestVersion && v != newestVersion && v != tls.VersionTLS12 && v != tls.VersionTLS13:
			return 0, object.ValueError.Errorf("Unsupported TLS/SSL version %#x", v)
		}
		return v, nil
	}
}

func setCheckHostname(t *object.Thread, c *context, v object.Value) error {
	check, err := object.Truth(t, v)
	if err != nil {
		return err
	}
	_, err = c.set(func(config *configuration) {
		if config.Host = check; check && config.Policy == tlsengine.Unchecked {
			config.Policy = tlsengine.Required
		}
	})
	return err
}

func setVerifyMode(t *object.Thread, c *context, v object.Value) error {
	n, err := object.Size(t, v, object.OverflowError)
	if err != nil {
		return err
	}
	return c.update(func(config *configuration) error {
		switch config.Policy = tlsengine.Policy(n); {
		case config.Policy == tlsengine.Unchecked && config.Host:
			return object.ValueError.Errorf("Cannot set verify_mode to CERT_NONE when check_hostname is enabled.")
		case config.Policy < tlsengine.Unchecked || config.Policy > tlsengine.Required:
			return object.ValueError.Errorf("invalid value for verify_mode")
		}
		return nil
	})
}

func setOptions(t *object.Thread, c *context, v object.Value) error {
	const versionBans = opNoSSL3 | opNoTLS10 | opNoTLS11 | opNoTLS12 | opNoTLS13
	if !object.IsInt(v) {
		return bind.WrongType("argument", "int", v)
	}
	options, err := object.Unsigned(t, v, 64, "int too big to convert")
	if err != nil {
		return err
	}
	if options&^c.current.Load().options&versionBans != 0 {
		if err := deprecated(t, "ssl.OP_NO_SSL*/ssl.OP_NO_TLS* options are deprecated"); err != nil {
			return err
		}
	}
	_, err = c.set(func(config *configuration) { config.options = options })
	return err
}

func setSNICallback(_ *object.Thread, c *context, v object.Value) error {
	if c.protocol == protocolClient {
		return object.ValueError.Errorf("sni_callback cannot be set on TLS_CLIENT context")
	}
	if !v.IsNilOrNone() && !object.Callable(v) {
		return object.TypeError.Errorf("not a callable object")
	}
	c.sniCallback.Store(v)
	return nil
}
