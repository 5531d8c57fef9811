// Package xmlinput hands Python's text, bytes and codecs to an XML parser.
package xmlinput

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

// Piece is part of a document.
type Piece struct {
	Data []byte
	// IsText says that Data is UTF-8, whatever the document declares.
	IsText bool
}

// PieceOf takes a str or a bytes-like object.
func PieceOf(t *object.Thread, v object.Value) (p Piece, err error) {
	text, isStr := object.AsStr(v)
	if p.IsText = isStr; !isStr {
		p.Data, err = object.BytesOf(t, v)
	} else if p.Data = []byte(text.String()); wtf8.HasSurrogate(text.String()) {
		_, err = object.Hooks.Encode(t, text, "utf-8", "strict")
	}
	return p, err
}

// Feed parses p, which is the last piece if final is set.
func (p Piece) Feed(t *object.Thread, parser *xmlpush.Parser, final bool) error {
	if err := t.Enter(" while parsing XML"); err != nil {
		return err
	}
	defer t.Leave()
	if p.IsText && !parser.Started() {
		parser.AssumeUTF8()
	}
	return parser.Feed(p.Data, final)
}

// Describe adds a position to an error's message.
func Describe(message string, at xmlpush.Position) object.Value {
	return object.NewStr(fmt.Sprintf("%s: line %d, column %d", message, at.Line, at.Column)).Value()
}

// Charmap does the work of the method of xmlpush.Sink.
func Charmap(t *object.Thread, encoding string) (*[256]rune, error) {
	var everyByte [256]byte
	for i := range everyByte {
		everyByte[i] = byte(i)
	}
	text, err := object.Hooks.Decode(t, everyByte[:], encoding, "replace")
	if err != nil {
		return nil, err
	}
	if runes := []rune(text.String()); len(runes) == len(everyByte) {
		return (*[256]rune)(runes), nil
	}
	return nil, object.ValueError.Errorf("multi-byte encodings are not supported")
}
