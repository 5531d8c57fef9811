package ssl

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

const maxPassword = 1024

func loadingMethods() []object.Member {
	return []object.Member{
		bind.F4("load_cert_chain($self, /, certfile, keyfile=None, password=None)", loadChain),
		bind.F4("load_verify_locations($self, /, cafile=None, capath=None, cadata=None)", loadLocations),
		bind.F1("set_default_verify_paths($self, /)", loadDefaults),
		bind.F1("cert_store_stats($self, /)", storeStats),
		bind.F2("get_ca_certs($self, /, binary_form=False)", authorities),
	}
}

func pathArgument(t *object.Thread, name string, v object.Value) (string, error) {
	if !oscall.IsPathLike(v) {
		return "", object.TypeError.Errorf("%s should be a valid filesystem path", name)
	}
	return oscall.Encode(t, v)
}

func readFile(t *object.Thread, name string) ([]byte, error) {
	oscall.FlushPath(t, unix.AT_FDCWD, name)
	return oscall.Get(t, func(h host.Host) ([]byte, error) { return host.ReadFile(h, name) })
}

func readArgument(t *object.Thread, name string, v object.Value) ([]byte, error) {
	file, err := pathArgument(t, name, v)
	if err != nil {
		return nil, err
	}
	data, err := readFile(t, file)
	return data, raise(t, err)
}

func loadChain(t *object.Thread, c *context, certFile, keyFile, password object.Value) (object.Value, error) {
	chain, err := readArgument(t, "certfile", certFile)
	key := chain
	if err == nil && !keyFile.IsNone() {
		key, err = readArgument(t, "keyfile", keyFile)
	}
	var ask func() (string, error)
	if err == nil {
		ask, err = passwordSource(t, password)
	}
	if err != nil {
		return object.Nil, err
	}
	pair, err := tlsengine.ParseKeyPair(chain, key, ask)
	if err != nil {
		return object.Nil, raise(t, err)
	}
	// A context has one certificate for each kind of key.
	return c.set(func(config *configuration) {
		config.Certificates = append(slices.DeleteFunc(slices.Clone(config.Certificates), func(old tls.Certificate) bool {
			return old.Leaf.PublicKeyAlgorithm == pair.Leaf.PublicKeyAlgorithm
		}), pair)
	})
}

func passwordSource(t *object.Thread, password object.Value) (func() (string, error), error) {
	switch {
	case password.IsNone():
		return func() (string, error) { return "", plainError(t, "the key is encrypted, and no password was given") }, nil
	case object.Callable(password):
		return func() (string, error) {
			v, err := object.Call(t, password)
			if err != nil {
				return "", err
			}
			return passwordText(t, v, "password callback must return a string")
		}, nil
	}
	text, err := passwordText(t, password, "password should be a string or callable")
	return func() (string, error) { return text, nil }, err
}

func passwordText(t *object.Thread, v object.Value, wrongType string) (text string, err error) {
	if s, ok := object.AsStr(v); ok {
		text = s.String()
	} else if data, err := object.BytesOf(t, v); err == nil {
		text = string(data)
	} else {
		return "", object.TypeError.Errorf("%s", wrongType)
	}
	if len(text) > maxPassword {
		return "", object.ValueError.Errorf("password cannot be longer than %d bytes", maxPassword)
	}
	return text, nil
}

func loadLocations(t *object.Thread, c *context, file, folder, data object.Value) (_ object.Value, err error) {
	if file.IsNone() && folder.IsNone() && data.IsNone() {
		return object.Nil, object.TypeError.Errorf("cafile, capath and cadata cannot be all omitted")
	}
	var fromData, fromFile, fromFolder tlsengine.Trust
	if !data.IsNone() {
		fromData, err = trustFromData(t, data)
	}
	if err == nil && !file.IsNone() {
		fromFile, err = trustFromFile(t, file)
	}
	if err == nil && !folder.IsNone() {
		var folders string
		if folders, err = pathArgument(t, "capath", folder); err == nil {
			fromFolder, err = trustFromFolders(t, folders)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return c.trust(fromData.With(fromFile), fromFolder)
}

func (c *context) trust(loaded, offered tlsengine.Trust) (object.Value, error) {
	return c.set(func(config *configuration) {
		config.Trust, config.offered = config.Trust.With(loaded), config.offered.With(offered)
	})
}

func trustFromData(t *object.Thread, v object.Value) (trust tlsengine.Trust, err error) {
	var data []byte
	s, isText := object.AsStr(v)
	if isText && s.IsASCII() {
		data = []byte(s.String())
	} else if data, err = object.BytesOf(t, v); err != nil {
		return trust, object.TypeError.Errorf("cadata should be an ASCII string or a bytes-like object")
	}
	if len(data) == 0 {
		return trust, object.ValueError.Errorf("Empty certificate data")
	}
	problem := "no start line"
	if isText {
		trust, err = tlsengine.ParseTrust(data)
	} else {
		problem = "not enough data"
		trust.Certificates, _ = x509.ParseCertificates(slices.Clone(data)) // An error leaves none.
	}
	if trust.Certificates == nil {
		return trust, plainError(t, problem+": cadata does not contain a certificate")
	}
	return trust, raise(t, err)
}

func trustFromFile(t *object.Thread, file object.Value) (trust tlsengine.Trust, err error) {
	data, err := readArgument(t, "cafile", file)
	if err != nil {
		return trust, err
	}
	// A bundle may hold a certificate that crypto/x509 refuses. Leaving it out only trusts less.
	if trust, err = tlsengine.ParseTrust(data); trust.Certificates != nil || trust.Revocations != nil {
		return trust, nil
	}
	if err == nil {
		err = &tlsengine.Failure{Library: "X509", Reason: "NO_CERTIFICATE_OR_CRL_FOUND"}
	}
	return trust, raise(t, err)
}

// isHashName reports whether a file is named as `openssl rehash` names them.
func isHashName(name string) bool {
	hash, serial, _ := strings.Cut(name, ".")
	serial = strings.TrimPrefix(serial, "r")
	return len(hash) == 8 && strings.Trim(hash, "0123456789abcdef") == "" && serial != "" && strings.Trim(serial, "0123456789") == ""
}

// trustFromFolders reads a list of folders. As in OpenSSL, what cannot be read is skipped.
func trustFromFolders(t *object.Thread, folders string) (trust tlsengine.Trust, err error) {
	err = oscall.Do(t, func(h host.Host) error {
		var data []byte
		for folder := range strings.SplitSeq(folders, ":") {
			for _, name := range listFolder(h, folder) {
				if isHashName(name) {
					content, _ := host.ReadFile(h, path.Join(folder, name))
					data = append(append(data, content...), '\n')
				}
			}
		}
		trust, _ = tlsengine.ParseTrust(data)
		return nil
	})
	return trust, err
}

func listFolder(h host.Host, folder string) (names []string) {
	fd, err := h.Open(unix.AT_FDCWD, folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = h.Close(fd) }()
	for entries, _ := h.ReadDir(fd); len(entries) > 0; entries, _ = h.ReadDir(fd) {
		for _, e := range entries {
			names = append(names, e.Name)
		}
	}
	return names
}

func loadDefaults(t *object.Thread, c *context) (object.Value, error) {
	location := func(variable, otherwise string) string {
		if value, set := t.Runtime.Host.LookupEnv(variable); set {
			return value
		}
		return otherwise
	}
	data, err := readFile(t, location(fileVariable, defaultFile))
	if _, interrupted := err.(*object.Exception); interrupted {
		return object.Nil, err
	}
	fromFile, _ := tlsengine.ParseTrust(data) // The default file need not exist.
	fromFolder, err := trustFromFolders(t, location(folderVariable, defaultFolder))
	if err != nil {
		return object.Nil, err
	}
	return c.trust(fromFile, fromFolder)
}

func (c *context) authorities() []*x509.Certificate {
	return slices.DeleteFunc(slices.Clone(c.current.Load().Trust.Certificates), func(c *x509.Certificate) bool {
		return !c.IsCA && (c.Version > 1 || !bytes.Equal(c.RawSubject, c.RawIssuer)) // Version 1 had no way to say so.
	})
}

func storeStats(t *object.Thread, c *context) (object.Value, error) {
	trust := c.current.Load().Trust
	return record(t, []entry{
		{"x509", object.Int(len(trust.Certificates))}, {"crl", object.Int(len(trust.Revocations))}, {"x509_ca", object.Int(len(c.authorities()))},
	}), nil
}

func authorities(t *object.Thread, c *context, binary bool) (object.Value, error) {
	list := object.NewList(t)
	for _, cert := range c.authorities() {
		list.Append(t, certificateValue(t, cert, binary))
	}
	return list.Value(), nil
}
