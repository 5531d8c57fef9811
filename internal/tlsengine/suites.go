package tlsengine

import (
	"crypto/tls"
	"slices"
	"strings"
)

// A Suite is a cipher suite, under OpenSSL's name.
type Suite struct {
	ID      uint16
	Name    string
	Version string // that introduced it
	Bits    int
	// aliases are the words of a cipher list that select it.
	aliases string
}

// ModernSuites are those of TLS 1.3, which are always enabled.
var ModernSuites = []*Suite{
	{tls.TLS_AES_256_GCM_SHA384, "TLS_AES_256_GCM_SHA384", "TLSv1.3", 256, ""},
	{tls.TLS_CHACHA20_POLY1305_SHA256, "TLS_CHACHA20_POLY1305_SHA256", "TLSv1.3", 256, ""},
	{tls.TLS_AES_128_GCM_SHA256, "TLS_AES_128_GCM_SHA256", "TLSv1.3", 128, ""},
}

const (
	ecDSA  = "ECDH ECDHE EECDH kECDHE kEECDH ECDSA aECDSA "
	ecRSA  = "ECDH ECDHE EECDH kECDHE kEECDH aRSA "
	rsa    = "RSA kRSA aRSA "
	aes128 = "AES AES128 "
	aes256 = "AES AES256 "
)

var classicSuites = []*Suite{
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384", "TLSv1.2", 256, ecDSA + aes256 + "AESGCM"},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384", "TLSv1.2", 256, ecRSA + aes256 + "AESGCM"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256", "TLSv1.2", 128, ecDSA + aes128 + "AESGCM"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256", "TLSv1.2", 128, ecRSA + aes128 + "AESGCM"},
	{tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305", "TLSv1.2", 256, ecDSA + "CHACHA20"},
	{tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305", "TLSv1.2", 256, ecRSA + "CHACHA20"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, "ECDHE-ECDSA-AES256-SHA", "TLSv1.0", 256, ecDSA + aes256 + "SHA SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, "ECDHE-RSA-AES256-SHA", "TLSv1.0", 256, ecRSA + aes256 + "SHA SHA1"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, "ECDHE-ECDSA-AES128-SHA", "TLSv1.0", 128, ecDSA + aes128 + "SHA SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, "ECDHE-RSA-AES128-SHA", "TLSv1.0", 128, ecRSA + aes128 + "SHA SHA1"},
	{tls.TLS_RSA_WITH_AES_256_GCM_SHA384, "AES256-GCM-SHA384", "TLSv1.2", 256, rsa + aes256 + "AESGCM"},
	{tls.TLS_RSA_WITH_AES_128_GCM_SHA256, "AES128-GCM-SHA256", "TLSv1.2", 128, rsa + aes128 + "AESGCM"},
	{tls.TLS_RSA_WITH_AES_256_CBC_SHA, "AES256-SHA", "SSLv3", 256, rsa + aes256 + "SHA SHA1"},
	{tls.TLS_RSA_WITH_AES_128_CBC_SHA, "AES128-SHA", "SSLv3", 128, rsa + aes128 + "SHA SHA1"},
}

// SuiteByID returns a suite, or nil if it is not supported.
func SuiteByID(id uint16) *Suite {
	for _, s := range slices.Concat(ModernSuites, classicSuites) {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// matches reports whether s fits every word of a term such as "ECDHE+AESGCM".
func (s *Suite) matches(term string) bool {
	words := append(strings.Fields(s.aliases), "ALL", "DEFAULT", "HIGH", s.Name, s.Version)
	return !slices.ContainsFunc(strings.Split(term, "+"), func(word string) bool { return !slices.Contains(words, word) })
}

// SelectSuites applies a cipher list in OpenSSL's notation. Terms that only
// reorder select nothing, as crypto/tls has its own order.
func SelectSuites(list string) (selected []*Suite) {
	terms := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(":, ;", r) })
	for _, s := range classicSuites {
		wanted, banned := false, false
		for _, term := range terms {
			switch term[0] {
			case '!':
				banned = banned || s.matches(term[1:])
			case '-':
				wanted = wanted && !s.matches(term[1:])
			default:
				wanted = wanted || s.matches(term)
			}
		}
		if wanted && !banned {
			selected = append(selected, s)
		}
	}
	return selected
}
