package io

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A textStore is the text of a StringIO. It is UTF-8 for as long as it is ASCII, or is only appended to
// and read in order. Other use turns it into code points, among which any place is found at once.
type textStore struct {
	text   []byte
	runes  []rune // in place of text, if not nil
	length int    // in code points
	mark   mark   // the place in text that was last used
	lent   bool   // text is shared with a str, so it may only be appended to
}

type mark struct{ index, offset int }

const (
	// leastLent is the size above which a store shares its text with the str that it is given or gives.
	leastLent = 256
	// farthestScan is how many code points are passed over to find a place.
	farthestScan = 256
)

func (s *textStore) isASCII() bool { return s.length == len(s.text) }

func (s *textStore) widen() {
	if s.runes == nil {
		*s = textStore{runes: appendRunes(make([]rune, 0, s.length+1), viewOf(s.text)), length: s.length}
	}
}

func appendRunes(runes []rune, text string) []rune {
	for _, r := range wtf8.Runes(text) {
		runes = append(runes, r)
	}
	return runes
}

func encodeRunes(runes []rune) string {
	text := make([]byte, 0, 2*len(runes))
	for _, r := range runes {
		text = wtf8.Append(text, r)
	}
	return viewOf(text)
}

// offset returns where in text a code point starts, or -1 if the store is now wide.
func (s *textStore) offset(index int) int {
	switch {
	case s.runes != nil:
		return -1
	case index == s.length:
		return len(s.text)
	case s.isASCII():
		return index
	case index < s.mark.index:
		s.mark = mark{}
	}
	if index-s.mark.index > farthestScan {
		s.widen()
		return -1
	}
	s.mark = mark{index, s.mark.offset + wtf8.Offset(viewOf(s.text[s.mark.offset:]), index-s.mark.index)}
	return s.mark.offset
}

// read returns up to size code points from an index on, and no more than a line if there is a mode for that.
func (s *textStore) read(index int, size limit, lines *newlineMode) *object.Str {
	if index >= s.length {
		return object.EmptyStr
	}
	count, start := size.of(s.length-index), s.offset(index)
	if start < 0 {
		return object.NewStr(firstLine(s.runes[index:][:count], lines))
	}
	text := viewOf(s.text[start:])
	if s.isASCII() {
		text = lines.firstLine(text[:count])
		return object.NewStrLen(text, len(text))
	}
	if text = lines.firstLine(text[:min(len(text), 4*count)]); size >= 0 {
		text = text[:wtf8.Offset(text, count)]
	}
	taken := object.NewStr(text)
	s.mark = mark{index + taken.Len(), start + len(text)}
	return taken
}

// firstLine returns all of text if m is nil.
func (m *newlineMode) firstLine(text string) string {
	if m != nil {
		if end := m.lineEnd(text); end > 0 {
			return text[:end]
		}
	}
	return text
}

// firstLine encodes little more of runes than it returns.
func firstLine(runes []rune, lines *newlineMode) string {
	for count := 64; lines != nil && count < len(runes); count *= 2 {
		text := encodeRunes(runes[:count])
		if line := lines.firstLine(text); len(line) < len(text) {
			return line
		}
	}
	return lines.firstLine(encodeRunes(runes))
}

// write puts text, which is not empty, at an index. NULs fill any gap before it.
func (s *textStore) write(index int, text *object.Str) {
	content, gap := text.String(), max(index-s.length, 0)
	if index < s.length && (!s.isASCII() || !text.IsASCII()) {
		s.widen()
	}
	switch {
	case s.runes != nil:
		s.runes = append(s.runes, make([]rune, max(index+text.Len()-s.length, 0))...)
		appendRunes(s.runes[:index], content)
	case index < s.length:
		s.unshare()
		s.text = append(s.text, content[copy(s.text[index:], content):]...)
	case index == 0 && len(content) > leastLent:
		s.text, s.lent = bytesOf(content), true
	default:
		s.text = append(append(withRoom(s.text, gap+len(content)), make([]byte, gap)...), content...)
	}
	s.length = max(s.length, index+text.Len())
}

func (s *textStore) unshare() {
	if s.lent {
		s.text, s.lent = slices.Clone(s.text), false
	}
}

func (s *textStore) truncate(length int) {
	if length >= s.length {
		return
	} else if length == 0 && s.runes != nil {
		*s = textStore{}
	} else if end := s.offset(length); end < 0 {
		s.runes, s.length = s.runes[:length], length
	} else {
		s.text, s.length, s.mark = s.text[:end], length, mark{length, end}
		s.unshare()
	}
}

func (s *textStore) value() *object.Str {
	if s.runes != nil {
		return object.NewStrLen(encodeRunes(s.runes), s.length)
	}
	s.lent = s.lent || len(s.text) > leastLent
	return object.ShareStr(viewOf(s.text), s.length, cap(s.text))
}
