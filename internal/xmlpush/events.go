package xmlpush

import "strings"

// Event is a kind of thing that a parser reports. Its arguments are those of the
// pyexpat handler of the same name.
type Event uint8

// The events.
const (
	StartElement Event = iota
	EndElement
	CharacterData
	ProcessingInstruction
	Comment
	StartCdataSection
	EndCdataSection
	StartNamespaceDecl
	EndNamespaceDecl
	XMLDecl
	StartDoctypeDecl
	EndDoctypeDecl
	ElementDecl
	AttlistDecl
	EntityDecl
	UnparsedEntityDecl
	NotationDecl
	SkippedEntity
	// NotStandalone and ExternalEntityRef refuse the document unless they are accepted.
	NotStandalone
	ExternalEntityRef
	// Default has the source text of what no other event reports.
	Default
	NumEvents
)

// Sink receives a parser's events.
type Sink interface {
	Wants(Event) bool
	// Start, End and Text take the commonest events. The list of attributes is only lent.
	Start(name Name, attributes Attributes) error
	End(name Name) error
	Text(text string) error
	// Handle takes the others, with arguments of the types string, Name, Optional, int and Model.
	Handle(event Event, args ...any) (accepted bool, err error)
	// Charmap returns the characters of a single-byte encoding that the parser
	// does not know, with U+FFFD for a byte that has none.
	Charmap(encoding string) (*[256]rune, error)
}

// Name is a string that is likely to recur.
type Name string

// Optional is a string that may be absent.
type Optional struct {
	Text    string
	Present bool
}

// Some returns a string that is present.
func Some(text string) Optional { return Optional{text, true} }

func unlessEmpty(text string) Optional { return Optional{text, text != ""} }

// Attribute is one of an element's attributes.
type Attribute struct {
	Name  Name
	Value string
}

// Attributes lists those that the tag specifies, and then the defaults.
type Attributes struct {
	List      []Attribute
	Specified int
}

// emit reports an event if it is wanted. It returns whether it was.
func (p *Parser) emit(event Event, args ...any) bool {
	wanted := p.sink.Wants(event)
	if wanted {
		p.ask(event, args...)
	}
	return wanted
}

func (p *Parser) ask(event Event, args ...any) bool {
	accepted, err := p.sink.Handle(event, args...)
	stopOn(err)
	return accepted
}

func stopOn(err error) {
	if err != nil {
		panic(stop{err})
	}
}

func (p *Parser) reportText(source, text string) {
	if p.sink.Wants(CharacterData) {
		stopOn(p.sink.Text(text))
	} else {
		p.reportSource(source)
	}
}

// reportSource emits Default, and allocates nothing if that is not wanted.
func (p *Parser) reportSource(source string) {
	if p.sink.Wants(Default) {
		p.ask(Default, source)
	}
}

// report emits an event, or else its source text.
func (p *Parser) report(source string, event Event, args ...any) {
	if !p.emit(event, args...) {
		p.reportSource(source)
	}
}

// reportTokens emits the source of a declaration word by word.
func (p *Parser) reportTokens(source string) {
	const delimiters = " \t\r\n\"'>[(),|"
	for source != "" && p.sink.Wants(Default) {
		n := max(1, len(source)-len(strings.TrimLeft(source, spaces)))
		if c := source[0]; c == '"' || c == '\'' {
			n = strings.IndexByte(source[1:], c) + 2
		} else if strings.IndexByte(delimiters, c) < 0 {
			n = strings.IndexAny(source, delimiters)
		}
		if n < 0 {
			n = len(source)
		}
		p.emit(Default, source[:n])
		source = source[n:]
	}
}
