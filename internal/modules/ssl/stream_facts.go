package ssl

import (
	"crypto/tls"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

// streamFacts are the members that describe a connection.
func streamFacts() []object.Member {
	return []object.Member{
		fact("version", func(_ *object.Thread, state tls.ConnectionState) object.Value {
			return str(strings.TrimSuffix(strings.Replace(tls.VersionName(state.Version), " ", "v", 1), ".0"))
		}),
		fact("cipher", func(_ *object.Thread, state tls.ConnectionState) object.Value {
			return suiteValue(tlsengine.SuiteByID(state.CipherSuite))
		}),
		fact("selected_alpn_protocol", func(_ *object.Thread, state tls.ConnectionState) object.Value {
			return strOrNone(state.NegotiatedProtocol)
		}),
		fact("compression", func(*object.Thread, tls.ConnectionState) object.Value { return object.None }),
		fact("get_unverified_chain", func(t *object.Thread, state tls.ConnectionState) object.Value {
			return chainValue(t, state.PeerCertificates)
		}),
		bind.F1("get_verified_chain($self, /)", func(t *object.Thread, s *stream) (object.Value, error) {
			return chainValue(t, s.peer(t).Chain), nil
		}),
		bind.Getter("session_reused", func(t *object.Thread, s *stream) (object.Value, error) {
			state, _ := s.state(t)
			return object.Bool(state.DidResume), nil
		}),
		bind.F1("pending($self, /)", pending),
		bind.F1("shared_ciphers($self, /)", sharedCiphers),
		bind.F2("getpeercert($self, der=False, /)", peerCertificate),
		bind.F2("get_channel_binding($self, /, cb_type='tls-unique')", channelBinding),
	}
}

// fact declares a method that returns None until the handshake is done.
func fact(name string, describe func(*object.Thread, tls.ConnectionState) object.Value) object.Member {
	return bind.F1(name+"($self, /)", func(t *object.Thread, s *stream) (object.Value, error) {
		if state, ok := s.state(t); ok {
			return describe(t, state), nil
		}
		return object.None, nil
	})
}

func suiteValue(s *tlsengine.Suite) object.Value {
	return tuple(str(s.Name), str(s.Version), object.Int(s.Bits))
}

func pending(t *object.Thread, s *stream) (object.Value, error) {
	s.mutex.Lock(&t.Thread)
	defer s.mutex.Unlock()
	return object.Int(s.conn.Pending()), nil
}

func sharedCiphers(t *object.Thread, s *stream) (object.Value, error) {
	offered := s.peer(t).Suites
	if offered == nil {
		return object.None, nil
	}
	list := object.NewList(t)
	for _, suite := range slices.Concat(tlsengine.ModernSuites, s.settings.Suites) {
		if slices.Contains(offered, suite.ID) {
			list.Append(t, suiteValue(suite))
		}
	}
	return list.Value(), nil
}

func peerCertificate(t *object.Thread, s *stream, binary bool) (object.Value, error) {
	switch state, ok := s.state(t); {
	case !ok:
		return object.Nil, object.ValueError.Errorf("handshake not done yet")
	case len(state.PeerCertificates) == 0:
		return object.None, nil
	case !binary && s.settings.Policy == tlsengine.Unchecked:
		return object.NewDict(t).Value(), nil
	default:
		return certificateValue(t, state.PeerCertificates[0], binary), nil
	}
}

func channelBinding(t *object.Thread, s *stream, kind string) (object.Value, error) {
	if kind != "tls-unique" {
		return object.Nil, object.ValueError.Errorf("'%s' channel binding type not implemented", kind)
	}
	if state, _ := s.state(t); state.TLSUnique != nil {
		return object.NewBytes(state.TLSUnique).Value(), nil
	}
	return object.None, nil
}
