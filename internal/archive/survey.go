package archive

import (
	"encoding/binary"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wire"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A survey passes over stored code and builds next to nothing. It proves that every
// part can be made later, and notes where the parts lie.
type survey struct {
	wire.Reader
	t       *object.Thread
	archive *archive
	depth   int
	traits  []traits // of the archive's shared values
	inCode  int      // the span of the code that is being read
	names   []string // blanks, as only their number matters
}

// traits are what a survey knows of a value.
type traits struct {
	tag    byte  // any str has TagStr, and any tuple TagTuple; 0 until the value is complete
	height uint8 // how deep making it recurses
	names  int32 // the length of a tuple that holds only strs, or -1
}

// maxHeight is far above what a compiler's constants reach.
const maxHeight = 100

// errUnusual leaves the data to the ordinary reader, which knows what to say about it.
var errUnusual = errors.New("not as a compiler would store it")

func (s *survey) position() int32 { return s.archive.position(&s.Reader) }

func (s *survey) require(usual bool) {
	if !usual {
		s.Fail(errUnusual)
	}
}

func (s *survey) value() traits {
	start, tag := s.position(), s.Tag()
	if tag == wire.TagRef {
		if n := s.Int32(); 0 <= n && n < len(s.traits) && s.traits[n].tag != 0 {
			return s.traits[n]
		}
		s.Fail(errUnusual)
		return traits{}
	}
	if tag&wire.Shared == 0 {
		return s.content(tag, start)
	}
	number := len(s.traits)
	s.traits, s.archive.shared = append(s.traits, traits{}), append(s.archive.shared, start)
	s.require(Singleton(tag &^ wire.Shared).IsNil())
	found := s.content(tag&^wire.Shared, start)
	s.traits[number] = found
	return found
}

func (s *survey) content(tag byte, start int32) traits {
	switch tag {
	case wire.TagShortASCII, wire.TagShortASCIIInterned:
		s.require(wtf8.IsASCII(text.View(s.Next(s.SmallSize()))))
		tag = wire.TagStr
	case wire.TagASCII, wire.TagASCIIInterned:
		s.require(wtf8.IsASCII(text.View(s.Next(s.Size("")))))
		tag = wire.TagStr
	case wire.TagStr, wire.TagInterned:
		s.require(isValidText(s.Next(s.Size(""))))
		tag = wire.TagStr
	case wire.TagBytes:
		s.Next(s.Size(""))
	case wire.TagSmallTuple:
		return s.items(wire.TagTuple, s.SmallSize())
	case wire.TagTuple:
		return s.items(tag, s.Size(""))
	case wire.TagSlice:
		return s.items(tag, 3)
	case wire.TagFrozenSet:
		s.frozenSet(start)
	case wire.TagCode:
		s.code(start)
	default:
		s.require(!Scalar(&s.Reader, tag).IsNil())
	}
	return traits{tag: tag, names: -1}
}

// isValidText allows the surrogates that UTF-8 leaves out.
func isValidText(b []byte) bool {
	for len(b) > 0 {
		b = b[wtf8.ASCIIPrefix(text.View(b)):]
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			if size = 3; len(b) < size || b[0] != 0xED || b[1]&0xE0 != 0xA0 || b[2]&0xC0 != 0x80 {
				return false
			}
		}
		b = b[size:]
	}
	return true
}

func (s *survey) enter() {
	s.depth++
	s.require(s.depth < maxHeight)
}

func (s *survey) items(tag byte, count int) traits {
	all := traits{tag: tag, height: 1, names: int32(count)}
	for s.enter(); s.Err == nil; count-- {
		if count -= s.passNames(count); count == 0 {
			break
		}
		item := s.value()
		if all.height = max(all.height, item.height+1); item.tag != wire.TagStr {
			all.names = -1
		}
	}
	s.depth--
	s.require(all.height < maxHeight)
	return all
}

// passNames is a quicker way over up to most short strs and references to strs, which most
// items are. It returns how many there were.
func (s *survey) passNames(most int) (passed int) {
	const refSize = 5
	data := s.Data
	for ; passed < most && len(data) >= refSize; passed++ {
		size := 2 + int(data[1])
		switch data[0] {
		case wire.TagRef:
			if n := int(binary.LittleEndian.Uint32(data[1:])); n < len(s.traits) && s.traits[n].tag == wire.TagStr {
				data = data[refSize:]
				continue
			}
		case wire.TagShortASCIIInterned, wire.TagShortASCII:
			if size <= len(data) && wtf8.IsASCII(text.View(data[2:size])) {
				data = data[size:]
				continue
			}
		}
		break
	}
	s.Data = data
	return passed
}

// frozenSet makes one at once, as hashing takes a thread and can fail.
func (s *survey) frozenSet(start int32) {
	a, count := s.archive, s.Size("")
	first := s.Reader
	if s.items(wire.TagFrozenSet, count); s.Err != nil {
		return
	}
	set, err := object.NewFrozenSet(s.t, a.tuple(&first, count).Items())
	if s.require(err == nil); a.sets == nil {
		a.sets = map[int32]madeSet{}
	}
	a.sets[start] = madeSet{set, s.position()}
}

func (s *survey) code(start int32) {
	a, outer := s.archive, s.inCode
	s.inCode, a.spans = len(a.spans), append(a.spans, span{start: start})
	s.enter()
	code := s.Code(s)
	s.require(code.Validate() == nil)
	a.spans[s.inCode].end = s.position()
	s.depth, s.inCode = s.depth-1, outer
}

// Bytes, Name and Tables implement wire.CodeParts.

func (s *survey) Bytes() []byte {
	if len(s.Data) > 0 && s.Data[0] == wire.TagBytes {
		s.Tag()
		return s.Next(s.Size(""))
	}
	if start := s.position(); s.value().tag == wire.TagBytes && s.Err == nil {
		return s.archive.contentAt(start)
	}
	s.Fail(errUnusual)
	return nil
}

func (s *survey) Name() string {
	s.require(s.passNames(1) == 1 || s.value().tag == wire.TagStr)
	return ""
}

func (s *survey) Tables() (names, localNames []string) {
	tables := s.position()
	constants, globals, locals := s.value(), s.value(), s.value()
	s.require(constants.tag == wire.TagTuple && globals.tag == wire.TagTuple && locals.tag == wire.TagTuple && min(globals.names, locals.names) >= 0)
	if s.Err != nil {
		return nil, nil
	}
	span := &s.archive.spans[s.inCode]
	span.tables, span.afterTables = tables, s.position()
	s.names = slices.Grow(s.names[:0], int(locals.names))
	return nil, s.names[:locals.names]
}
