package tlsengine

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"reflect"
	"strings"
)

// A Failure is an error under the name that OpenSSL has for it, which programs test.
type Failure struct {
	// Library is "" for SSL.
	Library, Reason string
	// Detail replaces the words of Reason in the message.
	Detail string
}

func (f *Failure) Error() string {
	return cmp.Or(f.Detail, strings.ToLower(strings.ReplaceAll(f.Reason, "_", " ")))
}

// Alerts names the alerts by number.
var Alerts = map[byte]string{
	0: "CLOSE_NOTIFY", 10: "UNEXPECTED_MESSAGE", 20: "BAD_RECORD_MAC", 22: "RECORD_OVERFLOW",
	30: "DECOMPRESSION_FAILURE", 40: "HANDSHAKE_FAILURE", 42: "BAD_CERTIFICATE", 43: "UNSUPPORTED_CERTIFICATE",
	44: "CERTIFICATE_REVOKED", 45: "CERTIFICATE_EXPIRED", 46: "CERTIFICATE_UNKNOWN", 47: "ILLEGAL_PARAMETER",
	48: "UNKNOWN_CA", 49: "ACCESS_DENIED", 50: "DECODE_ERROR", 51: "DECRYPT_ERROR", 70: "PROTOCOL_VERSION",
	71: "INSUFFICIENT_SECURITY", 80: "INTERNAL_ERROR", 90: "USER_CANCELLED", 100: "NO_RENEGOTIATION",
	110: "UNSUPPORTED_EXTENSION", 111: "CERTIFICATE_UNOBTAINABLE", 112: "UNRECOGNIZED_NAME",
	113: "BAD_CERTIFICATE_STATUS_RESPONSE", 114: "BAD_CERTIFICATE_HASH_VALUE", 115: "UNKNOWN_PSK_IDENTITY",
}

// reasons recognizes the errors that crypto/tls gives only as text.
var reasons = [...]struct{ text, reason string }{
	{"no cipher suite supported", "NO_SHARED_CIPHER"},
	{"no certificates configured", "NO_SHARED_CIPHER"},
	{"didn't provide a certificate", "PEER_DID_NOT_RETURN_A_CERTIFICATE"},
	{"unsupported versions", "UNSUPPORTED_PROTOCOL"},
	{"unsupported protocol version", "UNSUPPORTED_PROTOCOL"},
	{"no supported versions", "NO_PROTOCOLS_AVAILABLE"},
	{"bad record MAC", "DECRYPTION_FAILED_OR_BAD_RECORD_MAC"},
}

// explain turns an error of crypto/tls into a *Failure.
func explain(err error) error {
	switch err.(type) {
	case nil, wantInput, *Failure, *Rejection:
		return err
	case tls.RecordHeaderError:
		return &Failure{Reason: "WRONG_VERSION_NUMBER"}
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op == "remote error" {
		// The type of a received alert is not exported.
		if alert := reflect.ValueOf(e.Err); alert.CanUint() {
			return &Failure{Reason: alertReason(byte(alert.Uint()))}
		}
	}
	for _, known := range reasons {
		if strings.Contains(err.Error(), known.text) {
			return &Failure{Reason: known.reason}
		}
	}
	return &Failure{Reason: "PROTOCOL_ERROR", Detail: strings.TrimPrefix(err.Error(), "tls: ")}
}

func alertReason(alert byte) string {
	const firstOfTLS, certificateRequired = 48, 116
	switch name := cmp.Or(Alerts[alert], "UNKNOWN"); {
	case alert == certificateRequired:
		return "TLSV13_ALERT_CERTIFICATE_REQUIRED"
	case alert < firstOfTLS:
		return "SSLV3_ALERT_" + name
	default:
		return "TLSV1_ALERT_" + name
	}
}
