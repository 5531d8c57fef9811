package tlsengine

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"math/big"
	"runtime"
	"testing"
	"time"
)

// issue returns a certificate signed by issuer, or by itself if that is nil.
func issue(t testing.TB, name string, issuer *tls.Certificate, change func(*x509.Certificate)) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	if change != nil {
		change(template)
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func authority(c *x509.Certificate) {
	c.IsCA, c.BasicConstraintsValid, c.KeyUsage = true, true, x509.KeyUsageCertSign|x509.KeyUsageCRLSign
}

func revocations(t *testing.T, issuer tls.Certificate, serial *big.Int) []*x509.RevocationList {
	t.Helper()
	der, err := x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
		Number: big.NewInt(1), NextUpdate: time.Now().Add(time.Hour),
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: serial, RevocationTime: time.Now()}},
	}, issuer.Leaf, issuer.PrivateKey.(*ecdsa.PrivateKey))
	if err != nil {
		t.Fatal(err)
	}
	list, err := x509.ParseRevocationList(der)
	if err != nil {
		t.Fatal(err)
	}
	return []*x509.RevocationList{list}
}

// An end is a Conn with the bytes on their way to it.
type end struct {
	*Conn
	inbox bytes.Buffer
	other *end
}

func pair(client, server *Settings, host string) (c, s *end) {
	c, s = &end{Conn: Client(client, host)}, &end{Conn: Server(server)}
	c.other, s.other = s, c
	return c, s
}

// run repeats step while there is input, which it feeds three bytes at a time.
func (e *end) run(step func() error) error {
	for {
		err := step()
		if failure := e.Flush(e.other.inbox.Write); failure != nil {
			return failure
		}
		if err == ErrWantAnswer {
			e.Answer(e.settings)
		} else if err != ErrWantInput || e.Feed(func(p []byte) (int, error) { return e.inbox.Read(p[:min(len(p), 3)]) }) != nil {
			return err
		}
	}
}

func shake(c, s *end) (clientErr, serverErr error) {
	for range 4 {
		clientErr, serverErr = c.run(c.Handshake), s.run(s.Handshake)
	}
	return clientErr, serverErr
}

func TestVerification(t *testing.T) {
	root := issue(t, "root", nil, authority)
	middle := issue(t, "middle", &root, authority)
	good := issue(t, "good.test", &root, nil)
	unlisted := issue(t, "good.test", &root, func(c *x509.Certificate) { c.DNSNames = nil })
	for name, c := range map[string]struct {
		served tls.Certificate
		change func(*Checks)
		code   int
	}{
		"trusted":     {good, nil, 0},
		"other host":  {issue(t, "other.test", &root, nil), nil, 62},
		"any host":    {issue(t, "other.test", &root, nil), func(k *Checks) { k.Host = false }, 0},
		"no trust":    {good, func(k *Checks) { k.Trust = Trust{} }, 20},
		"self-signed": {issue(t, "good.test", nil, nil), nil, 18},
		"expired":     {issue(t, "good.test", &root, func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Minute) }), nil, 10},
		"for clients": {issue(t, "good.test", &root, func(c *x509.Certificate) {
			c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
		}), nil, 26},
		"common name":    {unlisted, nil, 0},
		"no common name": {unlisted, func(k *Checks) { k.NoCommonName = true }, 62},
		"no root":        {issue(t, "good.test", &middle, nil), func(k *Checks) { k.Trust.Certificates = Chain{middle.Leaf} }, 20},
		"partial chain": {issue(t, "good.test", &middle, nil), func(k *Checks) {
			k.Trust.Certificates, k.PartialChain = Chain{middle.Leaf}, true
		}, 0},
		"no list":     {good, func(k *Checks) { k.LeafRevocation = true }, 3},
		"not revoked": {good, func(k *Checks) { k.LeafRevocation, k.Trust.Revocations = true, revocations(t, root, big.NewInt(1)) }, 0},
		"revoked": {good, func(k *Checks) {
			k.LeafRevocation, k.Trust.Revocations = true, revocations(t, root, good.Leaf.SerialNumber)
		}, 23},
	} {
		client := &Settings{Policy: Required, Checks: Checks{Host: true, Trust: Trust{Certificates: Chain{root.Leaf}}}}
		if c.change != nil {
			c.change(&client.Checks)
		}
		err, _ := shake(pair(client, &Settings{Certificates: []tls.Certificate{c.served}}, "good.test"))
		if rejected, ok := errors.AsType[*Rejection](err); ok && rejected.Code != c.code || !ok && (err != nil || c.code != 0) {
			t.Errorf("%s: got %v, want code %d", name, err, c.code)
		}
	}
}

func TestServerChecksClients(t *testing.T) {
	root := issue(t, "root", nil, authority)
	server := &Settings{
		Policy: Required, Checks: Checks{Trust: Trust{Certificates: Chain{root.Leaf}}},
		Certificates: []tls.Certificate{issue(t, "server", &root, nil)},
	}
	for name, certificates := range map[string][]tls.Certificate{
		"known": {issue(t, "client", &root, nil)}, "stranger": {issue(t, "client", nil, nil)}, "anonymous": nil,
	} {
		if _, err := shake(pair(&Settings{Certificates: certificates}, server, "")); (err == nil) != (name == "known") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestShutdownLeavesPlainTextUnread(t *testing.T) {
	c, s := pair(&Settings{}, &Settings{Certificates: []tls.Certificate{issue(t, "server", nil, nil)}}, "")
	if err := errors.Join(shake(c, s)); err != nil {
		t.Fatal(err)
	}
	sent := bytes.Repeat([]byte("data"), 10_000)
	if err := c.run(func() error { return c.Write(sent) }); err != nil {
		t.Fatal(err)
	}
	if err := c.run(c.Shutdown); err != ErrWantInput {
		t.Fatalf("shutdown before the peer's: %v", err)
	}
	s.inbox.WriteString("plain")
	var got []byte
	var err error
	for err == nil {
		err = s.run(func() error {
			data, err := s.Read(1000)
			got = append(got, data...)
			return err
		})
	}
	if err != ErrClosed || !bytes.Equal(got, sent) || s.inbox.String() != "plain" {
		t.Errorf("read %d bytes, left %q: %v", len(got), s.inbox.String(), err)
	}
	if err := errors.Join(s.run(s.Shutdown), c.run(c.Shutdown)); err != nil {
		t.Error(err)
	}
}

func TestAbandonedHandshakeEnds(t *testing.T) {
	c := Client(&Settings{}, "")
	if err := c.Handshake(); err != ErrWantInput {
		t.Fatal(err)
	}
	for outcome := c.paused; len(outcome) == 0; {
		runtime.GC()
	}
}

func TestSelectSuites(t *testing.T) {
	for list, want := range map[string]int{
		"ALL": len(classicSuites), "ECDHE+AESGCM": 4, "ECDHE+AESGCM:-ECDSA": 2, "!AES:ALL:@STRENGTH": 2, "AES128-SHA": 1, "RC4": 0,
	} {
		if got := len(SelectSuites(list)); got != want {
			t.Errorf("%s: %d suites, want %d", list, got, want)
		}
	}
}
