package xmlpush

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder turns the input into UTF-8. What is undecodable becomes a byte that
// the scanner refuses.
type decoder struct {
	forced  string
	settled bool
	held    []byte           // too short to decode yet
	order   binary.ByteOrder // for UTF-16
	charmap *[256]rune       // for single bytes
}

const undecodable = 0xFF

// AssumeUTF8 overrides the document's encoding, unless that is settled already.
func (p *Parser) AssumeUTF8() { p.decoder.forced = "utf-8" }

// size returns how many bytes of the document some text was decoded from.
func (d *decoder) size(text string) int {
	switch {
	case d.order != nil:
		return 2 * len(utf16.Encode([]rune(text)))
	case d.charmap != nil:
		return utf8.RuneCountInString(text)
	}
	return len(text)
}

func (p *Parser) decode(data []byte, final bool) {
	d := &p.decoder
	if len(d.held) > 0 {
		data, d.held = append(d.held, data...), nil
	}
	if !d.settled {
		if len(data) < len(utf8Mark) && !final {
			d.held = slices.Clone(data)
			return
		}
		data = p.detectEncoding(data)
	}
	p.pending = d.appendUTF8(p.pending, data)
}

const utf8Mark = "\xEF\xBB\xBF"

// detectEncoding returns data without its byte order mark.
func (p *Parser) detectEncoding(data []byte) []byte {
	d, mark := &p.decoder, 0
	d.settled = true
	switch start := string(data[:min(len(data), len(utf8Mark))]); {
	case start == utf8Mark:
		mark = len(utf8Mark)
	case strings.HasPrefix(start, "\xFE\xFF"):
		d.order, mark = binary.BigEndian, 2
	case strings.HasPrefix(start, "\xFF\xFE"):
		d.order, mark = binary.LittleEndian, 2
	case len(start) > 1 && start[0] == 0:
		d.order = binary.BigEndian
	case len(start) > 1 && start[1] == 0:
		d.order = binary.LittleEndian
	case d.forced != "":
		d.charmap = p.charmap(d.forced)
	}
	p.position.Byte = mark
	return data[mark:]
}

func isUTF16(encoding string) bool {
	return slices.Contains([]string{"UTF-16", "UTF-16LE", "UTF-16BE"}, strings.ToUpper(encoding))
}

// charmap returns nil for UTF-8.
func (p *Parser) charmap(encoding string) *[256]rune {
	if strings.EqualFold(encoding, "utf-8") {
		return nil
	} else if isUTF16(encoding) {
		p.fail(ErrIncorrectEncoding)
	}
	charmap, err := p.sink.Charmap(encoding)
	if err != nil {
		panic(stop{err})
	}
	// The declaration was read as ASCII, so markup must mean the same.
	for c, r := range charmap {
		if c != int(r) && (isMarkup(rune(c)) || isMarkup(r)) {
			p.fail(ErrUnknownEncoding)
		}
	}
	return charmap
}

func isMarkup(r rune) bool { return r < 0x7F && isChar(r) && !strings.ContainsRune("$@\\^`{}~", r) }

// declareEncoding decodes the rest of the input as the declaration asks.
func (p *Parser) declareEncoding(encoding string) {
	d := &p.decoder
	switch {
	case d.forced != "" || d.order != nil && isUTF16(encoding):
	case d.order != nil:
		p.fail(ErrIncorrectEncoding)
	default:
		d.charmap = p.charmap(encoding)
		p.top.text = string(d.appendUTF8([]byte(p.top.text[:p.top.at]), []byte(p.top.rest())))
	}
}

func (d *decoder) appendUTF8(out, data []byte) []byte {
	switch {
	case d.order != nil:
		return d.appendUTF16(out, data)
	case d.charmap == nil:
		return append(out, data...)
	}
	for _, c := range data {
		if r := d.charmap[c]; r == utf8.RuneError {
			out = append(out, undecodable)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func (d *decoder) appendUTF16(out, data []byte) []byte {
	for ; len(data) >= 2; data = data[2:] {
		r := rune(d.order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			data = data[2:]
			if r = utf16.DecodeRune(r, rune(d.order.Uint16(data))); r == utf8.RuneError {
				out = append(out, undecodable)
				continue
			}
		}
		out = utf8.AppendRune(out, r)
	}
	d.held = slices.Clone(data)
	return out
}
