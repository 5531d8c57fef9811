package xmlpush

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// recorder wants every event but Default, and joins the pieces of text.
type recorder struct{ strings.Builder }

func (r *recorder) Wants(event Event) bool { return event != Default }

func (r *recorder) Handle(event Event, args ...any) (bool, error) {
	_, err := fmt.Fprintln(&r.Builder, event, args)
	return true, err
}

func (r *recorder) Start(name Name, attributes Attributes) error {
	_, err := r.Handle(StartElement, name, attributes)
	return err
}

func (r *recorder) End(name Name) error {
	_, err := r.Handle(EndElement, name)
	return err
}

func (r *recorder) Text(text string) error {
	_, err := r.WriteString(text)
	return err
}

func (r *recorder) Charmap(string) (*[256]rune, error) {
	var latin1 [256]rune
	for i := range latin1 {
		latin1[i] = rune(i)
	}
	return &latin1, nil
}

func parse(document []byte, pieceSize int) (events string, err error) {
	var r recorder
	p := New(&r, "", Some(" "))
	p.Settings().ParameterEntities = Always
	for piece := range slices.Chunk(document, pieceSize) {
		if err := p.Feed(piece, false); err != nil {
			return "", err
		}
	}
	err = p.Feed(nil, true)
	return r.String(), err
}

func FuzzPiecesDoNotMatter(f *testing.F) {
	for _, seed := range []string{
		"<?xml version='1.0' encoding='latin-1'?><a xmlns:x='u' x:b='&#65;\r\n'>\xe9]]<![CDATA[<]]]>\r\n<!--c--><?p d?></a>\n",
		`<!DOCTYPE a SYSTEM "s" [<!ENTITY % p "<!ENTITY e '<b/>é'>">%p;<!ELEMENT a (b|(c,d)+)*><!ATTLIST b i (x|y) 'x'>]><a>&e;&f;</a>`,
		"\xff\xfe<\x00a\x00>\x00\x3d\xd8\x00\xde<\x00/\x00a\x00>\x00",
		"<a><b></a>",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, document []byte, size uint8) {
		whole, wholeErr := parse(document, len(document)+1)
		pieces, err := parse(document, int(size)+1)
		if (err == nil) != (wholeErr == nil) || err == nil && pieces != whole {
			t.Errorf("whole: %q, %v\nin pieces: %q, %v", whole, wholeErr, pieces, err)
		}
	})
}

func TestExpansionIsLimited(t *testing.T) {
	chain := func(length, fanOut int) []byte {
		document := []byte(`<!DOCTYPE a [<!ENTITY e0 "some text, to be repeated">`)
		for i := range length {
			document = fmt.Appendf(document, `<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), fanOut))
		}
		return fmt.Appendf(document, "]><a>&e%d;</a>", length)
	}
	if _, err := parse(chain(12, 10), 1<<20); err != ErrAmplification {
		t.Errorf("wide entities give %v", err)
	}
	if _, err := parse(chain(maxDepth, 1), 1<<20); err != ErrTooDeep {
		t.Errorf("deep entities give %v", err)
	}
}
