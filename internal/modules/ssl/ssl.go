// Package ssl is the module _ssl, on Go's crypto/tls.
package ssl

import (
	"crypto/tls"
	"runtime"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

// The numbers are OpenSSL's, which programs store and combine.
const (
	protocolTLS    = 2
	protocolTLS10  = 3
	protocolTLS12  = 5
	protocolClient = 16
	protocolServer = 17

	oldestVersion = -2
	newestVersion = -1
	versionSSL3   = 0x300

	opAll             = 0x80000050
	opIgnoreEOF       = 0x80
	opNoTicket        = 0x4000
	opNoCompression   = 0x20000
	opMiddleboxCompat = 0x100000
	opServerOrder     = 0x400000
	opNoSSL3          = 0x2000000
	opNoTLS10         = 0x4000000
	opNoTLS12         = 0x8000000
	opNoTLS11         = 0x10000000
	opNoTLS13         = 0x20000000

	verifyLeafCRL      = 4
	verifyChainCRL     = 12
	verifyStrict       = 32
	verifyTrustedFirst = 0x8000
	verifyPartialChain = 0x80000

	hostNoPartialWildcards = 4
	hostNeverCheckSubject  = 32

	encodingPEM = 1
	encodingDER = 2

	defaultCiphers = "ECDHE+AESGCM:ECDHE+CHACHA20"
)

// Where trusted certificates are, unless the variables say otherwise.
const (
	fileVariable, defaultFile     = "SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt"
	folderVariable, defaultFolder = "SSL_CERT_DIR", "/etc/ssl/certs"
)

var constants = []struct {
	name  string
	value any
}{
	{"SSL_ERROR_SSL", errorSSL}, {"SSL_ERROR_WANT_READ", errorWantRead}, {"SSL_ERROR_WANT_WRITE", errorWantWrite},
	{"SSL_ERROR_WANT_X509_LOOKUP", 4}, {"SSL_ERROR_SYSCALL", 5}, {"SSL_ERROR_ZERO_RETURN", errorZeroReturn},
	{"SSL_ERROR_WANT_CONNECT", 7}, {"SSL_ERROR_EOF", errorEOF}, {"SSL_ERROR_INVALID_ERROR_CODE", 10},
	{"CERT_NONE", int(tlsengine.Unchecked)}, {"CERT_OPTIONAL", int(tlsengine.Optional)}, {"CERT_REQUIRED", int(tlsengine.Required)},
	{"VERIFY_DEFAULT", 0}, {"VERIFY_CRL_CHECK_LEAF", verifyLeafCRL}, {"VERIFY_CRL_CHECK_CHAIN", verifyChainCRL},
	{"VERIFY_X509_STRICT", verifyStrict}, {"VERIFY_ALLOW_PROXY_CERTS", 64},
	{"VERIFY_X509_TRUSTED_FIRST", verifyTrustedFirst}, {"VERIFY_X509_PARTIAL_CHAIN", verifyPartialChain},
	{"PROTOCOL_SSLv23", protocolTLS}, {"PROTOCOL_TLS", protocolTLS},
	{"PROTOCOL_TLS_CLIENT", protocolClient}, {"PROTOCOL_TLS_SERVER", protocolServer},
	{"PROTOCOL_TLSv1", protocolTLS10}, {"PROTOCOL_TLSv1_1", protocolTLS10 + 1}, {"PROTOCOL_TLSv1_2", protocolTLS12},
	{"OP_ALL", opAll}, {"OP_NO_SSLv2", 0}, {"OP_NO_SSLv3", opNoSSL3}, {"OP_NO_TLSv1", opNoTLS10},
	{"OP_NO_TLSv1_1", opNoTLS11}, {"OP_NO_TLSv1_2", opNoTLS12}, {"OP_NO_TLSv1_3", opNoTLS13},
	{"OP_CIPHER_SERVER_PREFERENCE", opServerOrder}, {"OP_SINGLE_DH_USE", 0}, {"OP_SINGLE_ECDH_USE", 0},
	{"OP_NO_TICKET", opNoTicket}, {"OP_LEGACY_SERVER_CONNECT", 4}, {"OP_NO_COMPRESSION", opNoCompression},
	{"OP_ENABLE_MIDDLEBOX_COMPAT", opMiddleboxCompat}, {"OP_NO_RENEGOTIATION", 0x40000000},
	{"OP_IGNORE_UNEXPECTED_EOF", opIgnoreEOF},
	{"HOSTFLAG_NEVER_CHECK_SUBJECT", hostNeverCheckSubject}, {"HOSTFLAG_NO_PARTIAL_WILDCARDS", hostNoPartialWildcards},
	{"ENCODING_PEM", encodingPEM}, {"ENCODING_DER", encodingDER},
	{"PROTO_MINIMUM_SUPPORTED", oldestVersion}, {"PROTO_MAXIMUM_SUPPORTED", newestVersion},
	{"PROTO_SSLv3", versionSSL3}, {"PROTO_TLSv1", tls.VersionTLS10}, {"PROTO_TLSv1_1", tls.VersionTLS11},
	{"PROTO_TLSv1_2", tls.VersionTLS12}, {"PROTO_TLSv1_3", tls.VersionTLS13},
	{"HAS_SNI", true}, {"HAS_TLS_UNIQUE", true}, {"HAS_ECDH", true}, {"HAS_ALPN", true},
	{"HAS_TLSv1", true}, {"HAS_TLSv1_1", true}, {"HAS_TLSv1_2", true}, {"HAS_TLSv1_3", true},
	{"HAS_NPN", false}, {"HAS_SSLv2", false}, {"HAS_SSLv3", false}, {"HAS_PSK", false}, {"HAS_PHA", false},
	{"_DEFAULT_CIPHERS", defaultCiphers}, {"OPENSSL_VERSION_NUMBER", 0x30000000},
}

func init() {
	object.RegisterModule("_ssl", func(t *object.Thread, m *object.Module) error {
		for _, c := range constants {
			m.Add(t, bind.Const(c.name, c.value))
		}
		for number, name := range tlsengine.Alerts {
			m.Add(t, bind.Const("ALERT_DESCRIPTION_"+name, int(number)))
		}
		// Programs compare these with the release of OpenSSL whose behaviour they need.
		level := object.NewTuple(object.Int(3), object.Int(0), object.Int(0), object.Int(0), object.Int(0)).Value()
		m.Add(t, contextType, streamType, bioType, sessionType, certificateType,
			sslError, verificationError, zeroReturnError, wantReadError, wantWriteError, syscallError, eofError,
			// urllib3, and so pip, warns unless this starts with "OpenSSL ".
			bind.Const("OPENSSL_VERSION", "OpenSSL 3.0.0 interface on Go crypto/tls "+runtime.Version()),
			bind.Const("OPENSSL_VERSION_INFO", level), bind.Const("_OPENSSL_API_VERSION", level),
			bind.F2("txt2obj(txt, name=False)", objectByText), bind.F1("nid2obj(nid, /)", objectByNumber),
			bind.F1("_test_decode_cert(path, /)", decodeCertificateFile),
			bind.F0("get_default_verify_paths()", func(*object.Thread) (object.Value, error) {
				return object.StrTuple(fileVariable, defaultFile, folderVariable, defaultFolder).Value(), nil
			}),
			bind.F1("RAND_bytes(n, /)", randomBytes).Doc("Return n bytes from the system's random generator."),
			bind.F0("RAND_status()", func(*object.Thread) (object.Value, error) { return object.True, nil }).
				Doc("Return True: the system's generator is always seeded."),
			bind.F2("RAND_add(string, entropy, /)", func(*object.Thread, object.Value, float64) (object.Value, error) {
				return object.None, nil
			}).Doc("Do nothing: the system's generator needs no seed."),
		)
		return nil
	})
}

func randomBytes(t *object.Thread, n int32) (object.Value, error) {
	if n < 0 {
		return object.Nil, object.ValueError.Errorf("num must be positive")
	}
	data := make([]byte, n)
	_, err := oscall.None(t, func(h host.Host) error { return h.Random(data) })
	return object.AdoptBytes(data).Value(), err
}

func str(s string) object.Value { return object.NewStr(strings.ToValidUTF8(s, "\uFFFD")).Value() }

func strOrNone(s string) object.Value {
	if s == "" {
		return object.None
	}
	return str(s)
}

func tuple(items ...object.Value) object.Value { return object.NewTuple(items...).Value() }
