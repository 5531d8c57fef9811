package ssl

import (
	"crypto/rand"
	"crypto/tls"
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

// A context publishes each change as a new configuration.
type context struct {
	object.Header
	protocol           int
	current            atomic.Pointer[configuration]
	sniCallback        object.Field
	keyLogName         object.Field
	asClient, asServer handshakes
	resumed            atomic.Int64
}

// A configuration holds Python's view of the settings; engine derives the rest.
type configuration struct {
	tlsengine.Settings
	options                uint64
	verifyFlags, hostFlags int
	minimum, maximum       int
	tickets                int
	// offered is what the trusted folders hold. It is left out of get_ca_certs, as OpenSSL's unread files are.
	offered tlsengine.Trust
}

var contextType = object.NewType[context]("_ssl._SSLContext", object.ObjectType, object.Subclassable)

func init() {
	contextType.Define(object.Spec{Members: func() []object.Member {
		return slices.Concat(contextAttributes(), loadingMethods(), []object.Member{
			bind.New(bind.F2("_SSLContext($type, protocol, /)", newContext)),
			bind.F6("_wrap_socket($self, /, sock, server_side, server_hostname=None, *, owner=None, session=None)", wrapSocket),
			bind.F7("_wrap_bio($self, /, incoming, outgoing, server_side, server_hostname=None, *, owner=None, session=None)", wrapBIO),
			bind.F2("set_ciphers($self, cipherlist, /)", setCiphers),
			bind.F1("get_ciphers($self, /)", getCiphers),
			bind.F2("_set_alpn_protocols($self, protos, /)", setProtocols),
			bind.F2("set_ecdh_curve($self, name, /)", setCurve),
			refusing("load_dh_params", "finite-field Diffie-Hellman"),
			refusing("set_psk_client_callback", "TLS-PSK"),
			refusing("set_psk_server_callback", "TLS-PSK"),
			bind.F1("session_stats($self, /)", sessionStats),
		})
	}})
}

func refusing(method, feature string) object.Member {
	return bind.Raw(method+"($self, /, *args, **kwargs)", func(*object.Thread, []object.Value, *object.Tuple) (object.Value, error) {
		return object.Nil, unsupported(feature)
	})
}

func newContext(t *object.Thread, cls *object.Type, protocol int) (object.Value, error) {
	config := &configuration{
		options:     opAll | opNoSSL3 | opNoCompression | opServerOrder | opMiddleboxCompat,
		verifyFlags: verifyTrustedFirst, hostFlags: hostNoPartialWildcards,
		minimum: tls.VersionTLS12, maximum: newestVersion, tickets: 2,
	}
	switch {
	case protocol == protocolClient:
		config.Policy, config.Host = tlsengine.Required, true
	case protocol == protocolServer:
	case protocol >= protocolTLS && protocol <= protocolTLS12:
		name := [...]string{"TLS", "TLSv1", "TLSv1_1", "TLSv1_2"}[protocol-protocolTLS]
		if err := deprecated(t, "ssl.PROTOCOL_"+name+" is deprecated"); err != nil {
			return object.Nil, err
		}
		if protocol != protocolTLS {
			config.minimum = tls.VersionTLS10 + protocol - protocolTLS10
			config.maximum = config.minimum
		}
	default:
		return object.Nil, object.ValueError.Errorf("invalid or unsupported protocol version %d", protocol)
	}
	config.Suites = tlsengine.SelectSuites(defaultCiphers)
	rand.Read(config.TicketKey[:])
	c := object.New[context](t, cls)
	c.protocol = protocol
	c.current.Store(config)
	return c.Value(), nil
}

// deprecated warns the caller of ssl's own wrapper.
func deprecated(t *object.Thread, message string) error {
	return object.Hooks.Warn(t, object.DeprecationWarning, 2, message)
}

// update applies a change, which may be tried more than once.
func (c *context) update(change func(*configuration) error) error {
	for {
		old := c.current.Load()
		changed := *old
		if err := change(&changed); err != nil || c.current.CompareAndSwap(old, &changed) {
			return err
		}
	}
}

// set is update for a method whose change cannot fail.
func (c *context) set(change func(*configuration)) (object.Value, error) {
	return object.None, c.update(func(config *configuration) error {
		change(config)
		return nil
	})
}

func (config *configuration) engine() *tlsengine.Settings {
	s := config.Settings
	s.MinVersion, s.MaxVersion = config.versions()
	s.NoTickets = config.options&opNoTicket != 0 || config.tickets == 0
	s.NoCommonName = config.hostFlags&hostNeverCheckSubject != 0
	s.Strict, s.PartialChain = config.verifyFlags&verifyStrict != 0, config.verifyFlags&verifyPartialChain != 0
	s.LeafRevocation, s.ChainRevocation = config.verifyFlags&verifyLeafCRL != 0, config.verifyFlags&verifyChainCRL == verifyChainCRL
	if s.Policy != tlsengine.Unchecked {
		s.Trust = tlsengine.Trust{
			Certificates: slices.Concat(s.Trust.Certificates, config.offered.Certificates),
			Revocations:  slices.Concat(s.Trust.Revocations, config.offered.Revocations),
		}
	}
	return &s
}

// versions returns the oldest unbroken run of versions that is allowed. It is empty if low > high.
func (config *configuration) versions() (low, high uint16) {
	low, high = tls.VersionTLS13+1, tls.VersionTLS10
	for i, ban := range [...]uint64{opNoTLS10, opNoTLS11, opNoTLS12, opNoTLS13} {
		v := tls.VersionTLS10 + i
		if config.options&ban == 0 && v >= config.minimum && (config.maximum == newestVersion || v <= config.maximum) {
			low, high = min(low, uint16(v)), uint16(v)
		} else if low <= high {
			break
		}
	}
	return low, high
}

func setCiphers(t *object.Thread, c *context, list string) (object.Value, error) {
	suites := tlsengine.SelectSuites(list)
	if suites == nil {
		return object.Nil, object.Raise(t, sslError.Value(), str("No cipher can be selected."))
	}
	return c.set(func(config *configuration) { config.Suites = suites })
}

func getCiphers(t *object.Thread, c *context) (object.Value, error) {
	const suiteFamily = 0x3000000
	list := object.NewList(t)
	for _, s := range slices.Concat(tlsengine.ModernSuites, c.current.Load().Suites) {
		list.Append(t, record(t, []entry{
			{"id", object.Int(suiteFamily | int(s.ID))}, {"name", str(s.Name)}, {"protocol", str(s.Version)},
			{"description", str(s.Name + " " + s.Version)}, {"strength_bits", object.Int(s.Bits)}, {"alg_bits", object.Int(s.Bits)},
		}))
	}
	return list.Value(), nil
}

func setProtocols(_ *object.Thread, c *context, packed []byte) (object.Value, error) {
	var names []string
	for rest := string(packed); rest != ""; {
		end := 1 + int(rest[0])
		if end == 1 || end > len(rest) {
			return object.Nil, object.ValueError.Errorf("malformed list of ALPN protocols")
		}
		names, rest = append(names, rest[1:end]), rest[end:]
	}
	return c.set(func(config *configuration) { config.Protocols = names })
}

var curves = map[string]tls.CurveID{
	"prime256v1": tls.CurveP256, "secp384r1": tls.CurveP384, "secp521r1": tls.CurveP521, "X25519": tls.X25519,
}

func setCurve(t *object.Thread, c *context, given object.Value) (object.Value, error) {
	name, err := oscall.Encode(t, given)
	if err != nil {
		return object.Nil, err
	}
	curve, known := curves[name]
	if !known {
		return object.Nil, object.Raisef(t, object.ValueError, "unknown elliptic curve name %v", given)
	}
	return c.set(func(config *configuration) { config.Curves = []tls.CurveID{curve} })
}
