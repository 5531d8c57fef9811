package tlsengine

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"hash"
	"iter"
	"strings"
)

func blocks(data []byte) iter.Seq[*pem.Block] {
	return func(yield func(*pem.Block) bool) {
		for block, rest := pem.Decode(data); block != nil && yield(block); {
			block, rest = pem.Decode(rest)
		}
	}
}

func badPEM(detail string) error {
	return &Failure{Reason: "PEM_LIB", Detail: "PEM lib: " + strings.TrimPrefix(detail, "tls: ")}
}

// ParseTrust reads the certificates and revocation lists in PEM data. It
// returns those that it can read, and the last error.
func ParseTrust(data []byte) (t Trust, problem error) {
	for block := range blocks(data) {
		switch block.Type {
		case "CERTIFICATE":
			if c, err := x509.ParseCertificate(block.Bytes); err != nil {
				problem = badPEM(err.Error())
			} else {
				t.Certificates = append(t.Certificates, c)
			}
		case "X509 CRL":
			if list, err := x509.ParseRevocationList(block.Bytes); err != nil {
				problem = badPEM(err.Error())
			} else {
				t.Revocations = append(t.Revocations, list)
			}
		}
	}
	return t, problem
}

// ParseKeyPair reads a chain and its key. It asks for a password only if the key is encrypted.
func ParseKeyPair(chain, key []byte, password func() (string, error)) (tls.Certificate, error) {
	for block := range blocks(key) {
		if block.Headers["DEK-Info"] != "" {
			return tls.Certificate{}, badPEM("an encrypted key must be in PKCS #8 form; convert it with `openssl pkcs8 -topk8`")
		}
		if block.Type == "ENCRYPTED PRIVATE KEY" {
			secret, err := password()
			if err == nil {
				key, err = decryptKey(block.Bytes, secret)
			}
			if err != nil {
				return tls.Certificate{}, err
			}
			break
		}
	}
	pair, err := tls.X509KeyPair(chain, key)
	switch {
	case err == nil:
		return pair, nil
	case strings.Contains(err.Error(), "does not match"):
		return pair, &Failure{Library: "X509", Reason: "KEY_VALUES_MISMATCH"}
	}
	return pair, badPEM(err.Error())
}

// encryptedKey is an EncryptedPrivateKeyInfo that uses PBES2 with PBKDF2 (RFC 8018).
type encryptedKey struct {
	Scheme struct {
		ID         asn1.ObjectIdentifier
		Parameters struct {
			Derivation struct {
				ID         asn1.ObjectIdentifier
				Parameters struct {
					Salt       []byte
					Iterations int
					KeyLength  int                      `asn1:"optional"`
					Function   pkix.AlgorithmIdentifier `asn1:"optional"`
				}
			}
			Cipher struct {
				ID asn1.ObjectIdentifier
				IV []byte
			}
		}
	}
	Data []byte
}

var keyHashes = map[string]func() hash.Hash{
	"": sha1.New, "1.2.840.113549.2.7": sha1.New, "1.2.840.113549.2.9": sha256.New,
	"1.2.840.113549.2.10": sha512.New384, "1.2.840.113549.2.11": sha512.New,
}

var keyCiphers = map[string]struct {
	keySize int
	new     func(key []byte) (cipher.Block, error)
}{
	"2.16.840.1.101.3.4.1.2":  {16, aes.NewCipher},
	"2.16.840.1.101.3.4.1.22": {24, aes.NewCipher},
	"2.16.840.1.101.3.4.1.42": {32, aes.NewCipher},
	"1.2.840.113549.3.7":      {24, des.NewTripleDESCipher},
}

// decryptKey returns the key as PEM.
func decryptKey(der []byte, password string) ([]byte, error) {
	var info encryptedKey
	_, err := asn1.Unmarshal(der, &info)
	derivation, iv := info.Scheme.Parameters.Derivation.Parameters, info.Scheme.Parameters.Cipher.IV
	newHash, kind := keyHashes[derivation.Function.Algorithm.String()], keyCiphers[info.Scheme.Parameters.Cipher.ID.String()]
	if err != nil || newHash == nil || kind.new == nil {
		return nil, badPEM("the key is not encrypted with PBKDF2 and AES or 3DES")
	}
	secret, err := pbkdf2.Key(newHash, password, derivation.Salt, derivation.Iterations, kind.keySize)
	if err != nil {
		return nil, badPEM(err.Error())
	}
	block, err := kind.new(secret)
	if err != nil || len(iv) != block.BlockSize() || len(info.Data) == 0 || len(info.Data)%len(iv) != 0 {
		return nil, badPEM("the encrypted key is damaged")
	}
	plain := make([]byte, len(info.Data))
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(plain, info.Data)
	padding := plain[len(plain)-1:]
	plain, padded := bytes.CutSuffix(plain, bytes.Repeat(padding, int(padding[0])))
	if !padded {
		return nil, badPEM("wrong password")
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: plain}), nil
}
