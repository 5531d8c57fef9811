package syntax

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func (p *parser) numberValue(t token) constant.Value {
	text := p.text(t)
	if strings.Contains(text, "_") {
		p.since(6, "Underscores in numeric literals are")
		text = strings.ReplaceAll(text, "_", "")
	}
	base := 10
	if len(text) > 2 && text[0] == '0' {
		base, _ = radix(text[1])
	}
	switch {
	case base != 10:
		text = text[2:]
	case text[len(text)-1]|0x20 == 'j':
		return complex(0, floatValue(text[:len(text)-1]))
	case strings.ContainsAny(text, ".eE"):
		return floatValue(text)
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return n
	}
	if limit := p.opts.MaxDigits; base == 10 && limit > 0 && len(text) > limit {
		p.failAt(Span{t.Line, -1, t.Line, -1}, "Exceeds the limit (%d digits) for integer string conversion: "+
			"value has %d digits; use sys.set_int_max_str_digits() to increase the limit - "+
			"Consider hexadecimal for huge integer literals to avoid decimal conversion limits.", limit, len(text))
	}
	n, _ := new(big.Int).SetString(text, base)
	return n
}

func floatValue(text string) float64 {
	f := numfmt.ParseDecimal(text)
	return f
}

func (p *parser) stringValue(t token) constant.Value {
	text := p.text(t)
	i := 0
	for isLetter(text[i]) {
		i++
	}
	pre, _ := parsePrefix(text[:i])
	n := len(leadingQuote(text[i:]))
	body := text[i+n : len(text)-n]
	if pre&prefixB == 0 {
		return p.unescape(t, int(t.start)+i+n, body, pre)
	}
	if !wtf8.IsASCII(body) {
		p.failAt(t.Span, "bytes can only contain ASCII literal characters")
	}
	return constant.Bytes(p.unescape(t, int(t.start)+i+n, body, pre))
}

// unescape decodes the body of token t, which starts at an offset in the source.
func (p *parser) unescape(t token, offset int, body string, pre prefix) string {
	if pre&prefixR != 0 || !strings.Contains(body, `\`) {
		return body
	}
	var value string
	var invalid codec.InvalidEscape
	var err error
	if pre&prefixB != 0 {
		if value, invalid, err = codec.DecodeBytesEscape(body, "strict"); err != nil {
			p.failAtLast("(value error) %v", err)
		}
	} else if value, _, invalid, err = codec.DecodeUnicodeEscape(escapeNonASCII(body), true, codec.Strict); err != nil {
		p.failAtLast("(unicode error) %s", describeFault(err.(*codec.Fault)))
	}
	// The lexer has warned of an escaped brace in an f-string.
	if t.kind != tString && (invalid == "{" || invalid == "}") {
		return value
	}
	if invalid != "" && t.start >= p.warnedUpTo && p.memo == nil {
		p.warnedUpTo = t.end
		p.warnOfEscape(t, offset+indexEscape(body, string(invalid)), string(invalid))
	}
	return value
}

// describeFault words a decoding error as UnicodeDecodeError does.
func describeFault(f *codec.Fault) string {
	what := fmt.Sprintf("bytes in position %d-%d", f.Start, f.End-1)
	if f.End == f.Start+1 {
		what = fmt.Sprintf("byte 0x%02x in position %d", f.Rest[0], f.Start)
	}
	return fmt.Sprintf("'%s' codec can't decode %s: %s", f.Codec, what, f.Reason)
}

// escapeNonASCII prepares text for the codec, which reads Latin-1. A backslash
// before such a character, or at the end of an f-string's text, stands for itself.
func escapeNonASCII(body string) string {
	if wtf8.IsASCII(body) && !strings.HasSuffix(body, `\`) {
		return body
	}
	out := make([]byte, 0, 2*len(body))
	escaped := false
	for _, r := range body {
		if r < utf8.RuneSelf {
			out, escaped = append(out, byte(r)), r == '\\' && !escaped
			continue
		}
		if escaped {
			out = append(out, "u005c"...)
		}
		out, escaped = fmt.Appendf(out, `\U%08x`, r), false
	}
	if escaped {
		out = append(out, "u005c"...)
	}
	return string(out)
}

// indexEscape returns the offset of the backslash that first introduces escape.
func indexEscape(body, escape string) int {
	for i := 0; ; i += 2 {
		if i += strings.IndexByte(body[i:], '\\'); strings.HasPrefix(body[i+1:], escape) {
			return i
		}
	}
}

func (p *parser) warnOfEscape(t token, offset int, escape string) {
	before := p.lex.src[t.start-t.Col : offset]
	line := t.Line + int32(strings.Count(before, "\n"))
	col := int32(len(before) - strings.LastIndexByte(before, '\n') - 1)
	if at := (Span{line, col, line, col + 2}); p.lex.warnAt(at, escapeWarning(escape)) {
		p.failAt(at, "%s", escapeError(escape))
	}
}

func escapeWarning(escape string) string {
	return escapeMessage(escape, "Such sequences will not work in the future. ")
}

func escapeError(escape string) string { return escapeMessage(escape, "") }

func escapeMessage(escape, outlook string) string {
	what := "escape"
	if len(escape) > 1 {
		what = "octal escape"
	}
	return fmt.Sprintf(`"\%s" is an invalid %s sequence. %sDid you mean "\\%[1]s"? A raw string is also an option.`, escape, what, outlook)
}
