package ssl

import (
	"encoding/asn1"

	"github.com/gorgon-py/gorgon/internal/object"
)

// An identifier is an ASN.1 object identifier, with OpenSSL's number and names.
type identifier struct {
	number          int
	short, long, id string
}

// identifiers lists the attributes of names, and the purposes of keys.
var identifiers = []identifier{
	{13, "CN", "commonName", "2.5.4.3"},
	{100, "SN", "surname", "2.5.4.4"},
	{105, "serialNumber", "serialNumber", "2.5.4.5"},
	{14, "C", "countryName", "2.5.4.6"},
	{15, "L", "localityName", "2.5.4.7"},
	{16, "ST", "stateOrProvinceName", "2.5.4.8"},
	{660, "street", "streetAddress", "2.5.4.9"},
	{17, "O", "organizationName", "2.5.4.10"},
	{18, "OU", "organizationalUnitName", "2.5.4.11"},
	{106, "title", "title", "2.5.4.12"},
	{860, "businessCategory", "businessCategory", "2.5.4.15"},
	{661, "postalCode", "postalCode", "2.5.4.17"},
	{99, "GN", "givenName", "2.5.4.42"},
	{1089, "organizationIdentifier", "organizationIdentifier", "2.5.4.97"},
	{48, "emailAddress", "emailAddress", "1.2.840.113549.1.9.1"},
	{458, "UID", "userId", "0.9.2342.19200300.100.1.1"},
	{391, "DC", "domainComponent", "0.9.2342.19200300.100.1.25"},
	{955, "jurisdictionL", "jurisdictionLocalityName", "1.3.6.1.4.1.311.60.2.1.1"},
	{956, "jurisdictionST", "jurisdictionStateOrProvinceName", "1.3.6.1.4.1.311.60.2.1.2"},
	{957, "jurisdictionC", "jurisdictionCountryName", "1.3.6.1.4.1.311.60.2.1.3"},
	{129, "serverAuth", "TLS Web Server Authentication", "1.3.6.1.5.5.7.3.1"},
	{130, "clientAuth", "TLS Web Client Authentication", "1.3.6.1.5.5.7.3.2"},
}

func (i identifier) value() object.Value {
	return tuple(object.Int(i.number), str(i.short), str(i.long), str(i.id))
}

func longName(id asn1.ObjectIdentifier) string {
	text := id.String()
	for _, known := range identifiers {
		if known.id == text {
			return known.long
		}
	}
	return text
}

func objectByText(_ *object.Thread, text string, byName bool) (object.Value, error) {
	for _, known := range identifiers {
		if known.id == text || byName && (known.short == text || known.long == text) {
			return known.value(), nil
		}
	}
	return object.Nil, object.ValueError.Errorf("unknown object '%.100s'", text)
}

func objectByNumber(_ *object.Thread, number int) (object.Value, error) {
	if number < 0 {
		return object.Nil, object.ValueError.Errorf("NID must be positive.")
	}
	for _, known := range identifiers {
		if known.number == number {
			return known.value(), nil
		}
	}
	return object.Nil, object.ValueError.Errorf("unknown NID %d", number)
}
