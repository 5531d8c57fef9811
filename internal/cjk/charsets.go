package cjk

// A charset is one of the sets between which ISO 2022 switches. Each is part of an EUC table.
type charset struct {
	mark   byte // ends its escape sequence; with isDouble if its codes are two bytes
	table  *table
	offset uint64 // from a code to the table's
	plane2 bool   // whether only the rows of JIS X 0213's second plane count
}

const (
	isDouble  = 0x80
	markASCII = 'B'
)

func (s *charset) width() int { return 1 + int(s.mark/isDouble) }

func (s *charset) holds(code uint64) bool {
	row := code>>8 - 0x20
	return code&^0x7f7f == 0 && (code >= 0x2100 && s.width() == 2 || code < 0x80 && s.width() == 1) && (!s.plane2 || row >= 78 || row < 16 && 0xf13a>>row&1 != 0)
}

func (s *charset) meaningOf(code uint64) (meaning, bool) {
	switch {
	case s.mark == markRoman:
		return romanMeaning(code), true
	case s.table == nil || !s.holds(code):
		return 0, false
	}
	if m, ok := s.exception(code); ok {
		return m, true
	}
	return s.table.meaningOf(code ^ s.offset)
}

func (s *charset) codeOf(m meaning) (code uint64, ok bool) {
	switch {
	case s.mark == markRoman && m == romanMeaning('\\'):
		return '\\', true
	case s.mark == markRoman && m == romanMeaning('~'):
		return '~', true
	case s.table == nil:
		return 0, false
	}
	code, ok = s.table.codeOf(m)
	code ^= s.offset
	return code, ok && s.holds(code) && (m != '\uff5e' || code != 0x2232)
}

// exception gives the meaning of a code that has another in EUC.
func (s *charset) exception(code uint64) (_ meaning, ok bool) {
	switch mark := s.mark &^ isDouble; {
	case code == 0x2454 && mark == 'C':
		return '\u3164', true // in EUC, it starts a syllable that is spelt out
	case code == 0x2232 && (mark == 'O' || mark == 'Q'):
		return '~', true
	case code == 0x7d3b && mark == 'P':
		return '\u9b1c', true
	}
	return 0, false
}

const markRoman = 'J'

func romanMeaning(code uint64) meaning {
	switch code {
	case '\\':
		return '¥'
	case '~':
		return '‾'
	}
	return meaning(code)
}

// The sets that only ESC N reaches.
const (
	markLatin1 = 'A'
	markGreek  = 'F'
)

// upperHalf decodes the byte after ESC N.
func upperHalf(mark, c byte) (_ meaning, ok bool) {
	const greekSigns = "\u00a0‘’£\x00\x00¦§¨©\x00«¬\u00ad\x00―°±²³΄΅Ά·ΈΉΊ»Ό½ΎΏ" // from 0xa0 on
	switch high := c ^ 0x80; {
	case mark == markASCII:
		return meaning(c), c < 128
	case mark == markLatin1:
		return meaning(high), c < 128
	case mark != markGreek:
		return 0, false
	case high < 0xa0:
		return meaning(high), true
	case high < 0xc0:
		r := []rune(greekSigns)[high-0xa0]
		return meaning(r), r != 0
	default:
		return 'ΐ' + meaning(high-0xc0), high != 0xd2 && high != 0xff
	}
}

// newISO2022 returns nil for any other name. The encoder prefers the sets in their order.
func newISO2022(name string) *iso2022 {
	const secondPlane = 0x8f0000
	double := func(mark byte, table string, prefix uint64) charset {
		return charset{mark: mark | isDouble, table: tableNamed(table), offset: prefix | highBits, plane2: mark == 'P'}
	}
	jis0208 := func() charset { return double('B', "euc_jp", 0) }
	japanese := func(others ...charset) []charset {
		return append(append([]charset{jis0208()}, others...), charset{mark: markRoman}, double('@', "euc_jp", 0))
	}
	jis0212 := func() charset { return double('D', "euc_jp", secondPlane) }
	jis0213 := func(mark byte, table string) *iso2022 {
		return &iso2022{sets: []charset{jis0208(), double(mark, table, 0), double('P', table, secondPlane)}, pairs: tableNamed(table)}
	}
	switch name {
	case "iso2022_kr":
		return &iso2022{sets: []charset{double('C', "euc_kr", 0)}, shifts: true}
	case "iso2022_jp":
		return &iso2022{sets: japanese()}
	case "iso2022_jp_1":
		return &iso2022{sets: japanese(jis0212())}
	case "iso2022_jp_2":
		sets := japanese(jis0212(), double('C', "euc_kr", 0), double('A', "gb2312", 0))
		return &iso2022{sets: append(sets, charset{mark: markLatin1}, charset{mark: markGreek}), hasThird: true}
	case "iso2022_jp_ext":
		return &iso2022{sets: append(japanese(jis0212()), charset{mark: 'I', table: tableNamed("euc_jp"), offset: 0x8e80})}
	case "iso2022_jp_2004":
		return jis0213('Q', "euc_jis_2004")
	case "iso2022_jp_3":
		return jis0213('O', "euc_jisx0213")
	}
	return nil
}
