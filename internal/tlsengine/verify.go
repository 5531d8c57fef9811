package tlsengine

import (
	"bytes"
	"crypto/x509"
	"errors"
	"net/netip"
	"slices"
	"time"
)

// A Chain is a certificate followed by its issuers.
type Chain = []*x509.Certificate

// Trust is a set of trusted certificates and revocation lists. It never changes.
type Trust struct {
	Certificates []*x509.Certificate
	Revocations  []*x509.RevocationList
}

// With returns the union of two sets.
func (t Trust) With(more Trust) Trust {
	known := map[string]bool{}
	all := slices.DeleteFunc(slices.Concat(t.Certificates, more.Certificates), func(c *x509.Certificate) bool {
		repeated := known[string(c.Raw)]
		known[string(c.Raw)] = true
		return repeated
	})
	return Trust{all, slices.Concat(t.Revocations, more.Revocations)}
}

// Checks say how a certificate is verified.
type Checks struct {
	Trust Trust
	// Host requires a server's certificate to name it. NoCommonName ignores the
	// subject even of a certificate that lists no DNS name.
	Host, NoCommonName bool
	// PartialChain lets a trusted certificate end a chain though it is no root.
	PartialChain bool
	// Strict requires each certificate to identify its issuer's key.
	Strict bool
	// LeafRevocation and ChainRevocation require a revocation list from the issuers.
	LeafRevocation, ChainRevocation bool
}

// A Rejection is why a certificate failed, with OpenSSL's number and words for it.
type Rejection struct {
	Code    int
	Message string
}

func (r *Rejection) Error() string { return r.Message }

func selfIssued(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, c.RawIssuer) }

func (k *Checks) verify(sent Chain, usage x509.ExtKeyUsage, host string) (Chain, error) {
	opts := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{usage}}
	for _, c := range k.Trust.Certificates {
		if k.PartialChain || selfIssued(c) {
			opts.Roots.AddCert(c)
		} else {
			opts.Intermediates.AddCert(c)
		}
	}
	for _, c := range sent[1:] {
		opts.Intermediates.AddCert(c)
	}
	chains, err := sent[0].Verify(opts)
	if err != nil {
		return nil, rejection(err, sent)
	}
	if k.Host && usage == x509.ExtKeyUsageServerAuth {
		if err := k.checkHost(chains[0], host); err != nil {
			return nil, err
		}
	}
	return chains[0], k.checkLinks(chains[0])
}

func rejection(err error, sent Chain) *Rejection {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		switch {
		case invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
			return &Rejection{9, "certificate is not yet valid"}
		case invalid.Reason == x509.Expired:
			return &Rejection{10, "certificate has expired"}
		case invalid.Reason == x509.IncompatibleUsage:
			return &Rejection{26, "unsuitable certificate purpose"}
		}
	}
	switch _, unknown := errors.AsType[x509.UnknownAuthorityError](err); {
	case !unknown:
		return &Rejection{1, err.Error()}
	case selfIssued(sent[0]):
		return &Rejection{18, "self-signed certificate"}
	case selfIssued(sent[len(sent)-1]):
		return &Rejection{19, "self-signed certificate in certificate chain"}
	}
	return &Rejection{20, "unable to get local issuer certificate"}
}

func (k *Checks) checkHost(chain Chain, host string) error {
	leaf := *chain[0]
	// crypto/x509 applies name constraints only to listed names, so under any the subject doesn't count.
	constrained := slices.ContainsFunc(chain, func(c *x509.Certificate) bool {
		return len(c.PermittedDNSDomains)+len(c.ExcludedDNSDomains) > 0
	})
	if len(leaf.DNSNames) == 0 && !k.NoCommonName && !constrained {
		leaf.DNSNames = []string{leaf.Subject.CommonName}
	}
	if leaf.VerifyHostname(host) == nil {
		return nil
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return &Rejection{64, "IP address mismatch, certificate is not valid for '" + host + "'."}
	}
	return &Rejection{62, "Hostname mismatch, certificate is not valid for '" + host + "'."}
}

// checkLinks checks each certificate against its issuer.
func (k *Checks) checkLinks(chain Chain) error {
	for i, c := range chain[:max(len(chain)-1, 1)] {
		if k.Strict && len(chain) > 1 && len(c.AuthorityKeyId) == 0 {
			return &Rejection{85, "Missing Authority Key Identifier"}
		}
		if k.LeafRevocation && (i == 0 || k.ChainRevocation) {
			if err := k.Trust.checkRevocation(c, chain[min(i+1, len(chain)-1)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t Trust) checkRevocation(c, issuer *x509.Certificate) error {
	var verdict error = &Rejection{3, "unable to get certificate CRL"}
	for _, list := range t.Revocations {
		if !bytes.Equal(list.RawIssuer, c.RawIssuer) || list.CheckSignatureFrom(issuer) != nil {
			continue
		}
		if slices.ContainsFunc(list.RevokedCertificateEntries, func(e x509.RevocationListEntry) bool {
			return e.SerialNumber.Cmp(c.SerialNumber) == 0
		}) {
			return &Rejection{23, "certificate revoked"}
		}
		if list.NextUpdate.IsZero() || time.Now().Before(list.NextUpdate) {
			verdict = nil
		} else if verdict != nil {
			verdict = &Rejection{12, "CRL has expired"}
		}
	}
	return verdict
}
