// Package wire reads and writes the pieces of the marshal format. It knows the
// layout of each kind of value, and leaves containers' items and the numbering of
// shared values to its caller.
package wire

// Version is the newest version of the format.
const Version = 5

// Each value starts with a tag.
const (
	TagNull               = '0' // ends a dict
	TagNone               = 'N'
	TagFalse              = 'F'
	TagTrue               = 'T'
	TagStopIteration      = 'S'
	TagEllipsis           = '.'
	TagInt                = 'i'
	TagInt64              = 'I'
	TagLong               = 'l'
	TagTextFloat          = 'f'
	TagFloat              = 'g'
	TagTextComplex        = 'x'
	TagComplex            = 'y'
	TagBytes              = 's'
	TagStr                = 'u'
	TagInterned           = 't'
	TagASCII              = 'a'
	TagASCIIInterned      = 'A'
	TagShortASCII         = 'z'
	TagShortASCIIInterned = 'Z'
	TagTuple              = '('
	TagSmallTuple         = ')'
	TagList               = '['
	TagDict               = '{'
	TagSet                = '<'
	TagFrozenSet          = '>'
	TagSlice              = ':'
	TagCode               = 'c'
	TagRef                = 'r'

	// Shared is added to the tag of a value that a later TagRef may name.
	Shared = 0x80
)

// A large int is stored in digits of this many bits, least significant first.
const digitBits = 15
