package ssl

import (
	"cmp"
	"io"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

// The values of an SSLError's errno.
const (
	errorSSL        = 1
	errorWantRead   = 2
	errorWantWrite  = 3
	errorZeroReturn = 6
	errorEOF        = 8
)

var (
	sslError          = object.NewExceptionType("ssl.SSLError", object.OSError)
	verificationError = object.NewExceptionType("ssl.SSLCertVerificationError", sslError).AlsoDerivingFrom(object.ValueError)
	zeroReturnError   = object.NewExceptionType("ssl.SSLZeroReturnError", sslError)
	wantReadError     = object.NewExceptionType("ssl.SSLWantReadError", sslError)
	wantWriteError    = object.NewExceptionType("ssl.SSLWantWriteError", sslError)
	syscallError      = object.NewExceptionType("ssl.SSLSyscallError", sslError)
	eofError          = object.NewExceptionType("ssl.SSLEOFError", sslError)
)

func init() {
	sslError.Define(object.Spec{Doc: "An error occurred in the SSL implementation.", Slots: object.Slots{Str: errorText}})
}

func errorText(t *object.Thread, v object.Value) (object.Value, error) {
	e := object.Unchecked[object.Exception](v)
	if text := e.Get("strerror"); !text.IsNil() && object.IsStr(text) {
		return text, nil
	}
	text, err := object.StrOf(t, e.ArgTuple().Value())
	return text.Value(), err
}

// newError returns an SSLError. Its library and reason are None if reason is "".
func newError(t *object.Thread, class *object.Type, errno int, library, reason, message string) error {
	if reason != "" {
		library = cmp.Or(library, "SSL")
		message = "[" + library + ": " + reason + "] " + message
	}
	err := object.Raise(t, class.Value(), object.Int(errno), str(message))
	object.SetOwnAttr(t, object.AsError(err).Value(), object.Intern("library"), strOrNone(library))
	object.SetOwnAttr(t, object.AsError(err).Value(), object.Intern("reason"), strOrNone(reason))
	return err
}

func plainError(t *object.Thread, message string) error {
	return newError(t, sslError, errorSSL, "", "", message)
}

// raise converts an error of the engine or the host.
func raise(t *object.Thread, err error) error {
	switch e := err.(type) {
	case nil:
		return nil
	case *tlsengine.Failure:
		return newError(t, sslError, errorSSL, e.Library, e.Reason, e.Error())
	case *tlsengine.Rejection:
		err = newError(t, verificationError, errorSSL, "", "CERTIFICATE_VERIFY_FAILED", "certificate verify failed: "+e.Message)
		object.SetOwnAttr(t, object.AsError(err).Value(), object.Intern("verify_code"), object.Int(e.Code))
		object.SetOwnAttr(t, object.AsError(err).Value(), object.Intern("verify_message"), str(e.Message))
		return err
	case blocked:
		if e.writing() {
			return newError(t, wantWriteError, errorWantWrite, "", "", "The operation did not complete (write)")
		}
		return newError(t, wantReadError, errorWantRead, "", "", "The operation did not complete (read)")
	}
	switch err {
	case tlsengine.ErrClosed:
		return newError(t, zeroReturnError, errorZeroReturn, "", "", "TLS/SSL connection has been closed (EOF)")
	case io.EOF:
		return newError(t, eofError, errorEOF, "", "UNEXPECTED_EOF_WHILE_READING", "EOF occurred in violation of protocol")
	}
	return object.OSErrorFrom(t, err)
}

func unsupported(feature string) error {
	return object.NotImplementedError.Errorf("%s is not supported by Go's crypto/tls", feature)
}
