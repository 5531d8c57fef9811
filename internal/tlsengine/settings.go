package tlsengine

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"slices"
	"time"
)

// A Policy says what to ask of the peer's certificate.
type Policy int

// The policies. A client treats Optional as Required.
const (
	Unchecked Policy = iota
	Optional
	Required
)

// Settings configure connections, and don't change once one has them.
type Settings struct {
	MinVersion, MaxVersion uint16
	Suites                 []*Suite // for TLS 1.2 and before
	Curves                 []tls.CurveID
	Protocols              []string // for ALPN
	Certificates           []tls.Certificate
	TicketKey              [32]byte
	NoTickets              bool
	KeyLog                 io.Writer

	Policy Policy
	Checks
}

// A Session is a ticket that a server issued.
type Session struct {
	State  *tls.ClientSessionState
	Issued time.Time
}

// sessionSlot is the session cache of one connection.
type sessionSlot struct{ *Peer }

func (s sessionSlot) Get(string) (*tls.ClientSessionState, bool) {
	if s.Session == nil {
		return nil, false
	}
	return s.Session.State, true
}

func (s sessionSlot) Put(_ string, state *tls.ClientSessionState) {
	if s.Session = nil; state != nil {
		s.Session = &Session{state, time.Now()}
	}
}

func (s *Settings) config() *tls.Config {
	suites := make([]uint16, len(s.Suites))
	for i, suite := range s.Suites {
		suites[i] = suite.ID
	}
	return &tls.Config{
		MinVersion: s.MinVersion, MaxVersion: s.MaxVersion, CipherSuites: suites, CurvePreferences: s.Curves,
		Certificates: s.Certificates, SessionTicketsDisabled: s.NoTickets, DynamicRecordSizingDisabled: true, KeyLogWriter: s.KeyLog,
	}
}

func (c *connection) clientConfig(host string) *tls.Config {
	config := c.settings.config()
	config.ServerName, config.NextProtos = host, c.settings.Protocols
	config.ClientSessionCache = sessionSlot{&c.peer}
	// VerifyConnection takes the place of crypto/tls's checks, which always include the host name.
	config.InsecureSkipVerify = true
	if c.settings.Policy != Unchecked {
		config.VerifyConnection = func(state tls.ConnectionState) (err error) {
			c.peer.Chain, err = c.settings.verify(state.PeerCertificates, x509.ExtKeyUsageServerAuth, host)
			return err
		}
	}
	return config
}

func (c *connection) serverConfig(hello *tls.ClientHelloInfo) *tls.Config {
	s := c.settings
	config := s.config()
	config.SetSessionTicketKeys([][32]byte{s.TicketKey})
	// Python goes on without a protocol when the two ends share none.
	if slices.ContainsFunc(s.Protocols, func(p string) bool { return slices.Contains(hello.SupportedProtos, p) }) {
		config.NextProtos = s.Protocols
	}
	config.ClientAuth = [...]tls.ClientAuthType{tls.NoClientCert, tls.RequestClientCert, tls.RequireAnyClientCert}[s.Policy]
	config.VerifyConnection = func(state tls.ConnectionState) (err error) {
		if len(state.PeerCertificates) > 0 {
			c.peer.Chain, err = s.verify(state.PeerCertificates, x509.ExtKeyUsageClientAuth, "")
		}
		return err
	}
	return config
}
