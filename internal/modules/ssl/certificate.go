package ssl

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

type certificate struct {
	object.Header
	x509 *x509.Certificate
}

var certificateType = object.NewType[certificate]("_ssl.Certificate", object.ObjectType, 0)

func init() {
	raw := func(v object.Value) string { return string(object.Unchecked[certificate](v).x509.Raw) }
	certificateType.Define(object.Spec{
		Slots: object.Slots{
			Repr: func(t *object.Thread, v object.Value) (object.Value, error) {
				return object.Sprintf(t, "<_ssl.Certificate %v>", str(object.Unchecked[certificate](v).x509.Subject.String()))
			},
			Hash: func(_ *object.Thread, v object.Value) (int64, error) { return object.HashString(raw(v)), nil },
			Compare: func(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
				if !op.IsEquality() || !b.Is(certificateType) {
					return object.NotImplemented, nil
				}
				return object.Bool(op.Holds(strings.Compare(raw(a), raw(b)))), nil
			},
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.F2("public_bytes($self, /, format=1)", publicBytes),
				bind.F1("get_info($self, /)", func(t *object.Thread, c *certificate) (object.Value, error) {
					return certificateValue(t, c.x509, false), nil
				}),
			}
		},
	})
}

func chainValue(t *object.Thread, chain tlsengine.Chain) object.Value {
	if len(chain) == 0 {
		return object.None
	}
	list := object.NewList(t)
	for _, c := range chain {
		list.Append(t, (&certificate{certificateType.ObjectHeader(), c}).Value())
	}
	return list.Value()
}

func publicBytes(_ *object.Thread, c *certificate, format int) (object.Value, error) {
	switch format {
	case encodingDER:
		return object.NewBytes(c.x509.Raw).Value(), nil
	case encodingPEM:
		return str(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.x509.Raw}))), nil
	}
	return object.Nil, object.ValueError.Errorf("Unsupported format")
}

func decodeCertificateFile(t *object.Thread, file object.Value) (object.Value, error) {
	trust, err := trustFromFile(t, file)
	if err != nil {
		return object.Nil, err
	}
	if trust.Certificates == nil {
		return object.Nil, plainError(t, "Error decoding PEM-encoded file")
	}
	return certificateValue(t, trust.Certificates[0], false), nil
}

type entry struct {
	key   string
	value object.Value
}

// record returns a dict of the entries whose value is not Nil.
func record(t *object.Thread, entries []entry) object.Value {
	d := object.NewDictSized(t, len(entries))
	for _, e := range entries {
		if !e.value.IsNil() {
			d.SetStr(t, object.Intern(e.key), e.value)
		}
	}
	return d.Value()
}

// tupleOf converts items, and returns Nil if there are none.
func tupleOf[T any](items []T, convert func(T) object.Value) object.Value {
	if len(items) == 0 {
		return object.Nil
	}
	result := object.MakeTuple(len(items))
	for i, item := range items {
		result.Items()[i] = convert(item)
	}
	return result.Value()
}

// certificateValue returns a certificate as getpeercert does.
func certificateValue(t *object.Thread, c *x509.Certificate, binary bool) object.Value {
	const date = "Jan _2 15:04:05 2006 GMT"
	if binary {
		return object.NewBytes(c.Raw).Value()
	}
	serial := fmt.Sprintf("%X", c.SerialNumber)
	return record(t, []entry{
		{"subject", nameValue(c.RawSubject)}, {"issuer", nameValue(c.RawIssuer)}, {"version", object.Int(c.Version)},
		{"serialNumber", str("0"[:len(serial)%2] + serial)},
		{"notBefore", str(c.NotBefore.UTC().Format(date))}, {"notAfter", str(c.NotAfter.UTC().Format(date))},
		{"subjectAltName", tupleOf(alternativeNames(c), alternativeNameValue)},
		{"OCSP", tupleOf(c.OCSPServer, str)}, {"caIssuers", tupleOf(c.IssuingCertificateURL, str)},
		{"crlDistributionPoints", tupleOf(c.CRLDistributionPoints, str)},
	})
}

func nameValue(der []byte) object.Value {
	var name pkix.RDNSequence
	if _, err := asn1.Unmarshal(der, &name); err != nil || len(name) == 0 {
		return tuple()
	}
	return tupleOf(name, func(set pkix.RelativeDistinguishedNameSET) object.Value {
		return tupleOf(set, func(a pkix.AttributeTypeAndValue) object.Value {
			return tuple(str(longName(a.Type)), str(fmt.Sprint(a.Value)))
		}).OrNone()
	})
}

// alternativeNames keeps the order, which crypto/x509 loses.
func alternativeNames(c *x509.Certificate) (names []asn1.RawValue) {
	i := slices.IndexFunc(c.Extensions, func(e pkix.Extension) bool { return e.Id.String() == "2.5.29.17" })
	if i >= 0 {
		_, _ = asn1.Unmarshal(c.Extensions[i].Value, &names) // crypto/x509 has read it already.
	}
	return names
}

func alternativeNameValue(name asn1.RawValue) object.Value {
	kinds := [...]string{"othername", "email", "DNS", "X400Name", "DirName", "EdiPartyName", "URI", "IP Address", "Registered ID"}
	kind, value := kinds[0], str("<unsupported>")
	if name.Tag < len(kinds) {
		kind = kinds[name.Tag]
	}
	switch kind {
	case "email", "DNS", "URI":
		value = str(string(name.Bytes))
	case "DirName":
		value = nameValue(name.Bytes)
	case "IP Address":
		value = str(addressText(name.Bytes))
	case "Registered ID":
		var id x509.OID
		if id.UnmarshalBinary(name.Bytes) == nil {
			value = str(id.String())
		}
	}
	return tuple(str(kind), value)
}

// addressText writes every group of an IPv6 address, as OpenSSL does.
func addressText(ip net.IP) string {
	if len(ip) != net.IPv6len {
		return ip.String()
	}
	var groups []string
	for group := range slices.Chunk(ip, 2) {
		groups = append(groups, fmt.Sprintf("%X", binary.BigEndian.Uint16(group)))
	}
	return strings.Join(groups, ":")
}
