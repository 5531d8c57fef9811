package localtime

import (
	"strconv"
	"strings"
	"time"
)

// Composite gives the conversions that stand for other formats.
var Composite = map[byte]string{
	'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
	'r': "%I:%M:%S %p", 'R': "%H:%M", 'T': "%H:%M:%S", 'X': "%H:%M:%S",
}

const maxWidth = 1 << 16

// A directive is one conversion, with GNU's flags and width.
type directive struct {
	padding     byte // one of "_-0", if given
	upper, swap bool
	width       int
	conversion  byte // 0 if the format ends first
}

// Format is strftime. Month and Weekday must be in range.
func (f *Fields) Format(format string, zone *time.Location) string {
	out := make([]byte, 0, 64)
	for {
		start := strings.IndexByte(format, '%')
		if start < 0 {
			return string(append(out, format...))
		}
		out = append(out, format[:start]...)
		d, size := parseDirective(format[start:])
		if n, width, padding, ok := f.number(d.conversion, zone); ok {
			out = d.appendNumber(out, n, width, padding)
		} else if text, ok := f.text(d.conversion, zone); ok {
			out = append(out, d.formatText(text)...)
		} else {
			out = append(out, format[start:start+size]...)
		}
		format = format[start+size:]
	}
}

func parseDirective(s string) (d directive, size int) {
	i := 1
	for ; i < len(s) && (s[i]|0x20)-'a' >= 26 && strings.IndexByte("_-0^#", s[i]) >= 0; i++ {
		switch s[i] {
		case '^':
			d.upper = true
		case '#':
			d.swap = true
		default:
			d.padding = s[i]
		}
	}
	for ; i < len(s) && '0' <= s[i] && s[i] <= '9'; i++ {
		d.width = min(d.width*10+int(s[i]-'0'), maxWidth)
	}
	if i < len(s) && (s[i] == 'E' || s[i] == 'O') {
		i++
	}
	if i == len(s) {
		return d, i
	}
	d.conversion = s[i]
	return d, i + 1
}

func (d directive) appendNumber(out []byte, n, width int, padding byte) []byte {
	if d.padding != 0 {
		padding = d.padding
	}
	digits := strconv.AppendInt(make([]byte, 0, 20), int64(n), 10)
	if padding == '-' {
		width = 0
	}
	missing := max(width, d.width) - len(digits)
	if padding != '0' {
		padding = ' '
	} else if n < 0 {
		out, digits = append(out, '-'), digits[1:]
	}
	for range missing {
		out = append(out, padding)
	}
	return append(out, digits...)
}

func (d directive) formatText(text string) string {
	switch {
	case d.swap && (d.conversion == 'p' || d.conversion == 'Z'):
		text = strings.ToLower(text)
	case d.upper && d.conversion != 'P', d.swap && Composite[d.conversion] == "":
		text = strings.ToUpper(text)
	}
	fill := " "
	if d.padding == '0' {
		fill = "0"
	}
	return strings.Repeat(fill, max(0, d.width-len(text))) + text
}

func (f *Fields) number(conversion byte, zone *time.Location) (n, width int, padding byte, ok bool) {
	width, padding = 2, '0'
	if conversion == 'e' || conversion == 'k' || conversion == 'l' {
		padding = '_'
	}
	daysSinceMonday := (f.Weekday + 6) % 7
	switch conversion {
	case 'Y':
		n, width = f.Year, 1
	case 'C':
		n, width = (f.Year-lastTwoDigits(f.Year))/100, 1
	case 'y':
		n = lastTwoDigits(f.Year)
	case 'G':
		n, _ = f.isoWeek()
		width = 1
	case 'g':
		n, _ = f.isoWeek()
		n = lastTwoDigits(n)
	case 'V':
		_, n = f.isoWeek()
	case 'm':
		n = f.Month
	case 'd', 'e':
		n = f.Day
	case 'H', 'k':
		n = f.Hour
	case 'I', 'l':
		n = (f.Hour+11)%12 + 1
	case 'M':
		n = f.Minute
	case 'S':
		n = f.Second
	case 'j':
		n, width = f.YearDay, 3
	case 'u':
		n, width = daysSinceMonday+1, 1
	case 'w':
		n, width = f.Weekday, 1
	case 'U':
		n = (f.YearDay + 6 - f.Weekday) / 7
	case 'W':
		n = (f.YearDay + 6 - daysSinceMonday) / 7
	case 's':
		n, width, padding = int(f.Join(zone)), 1, '_'
	default:
		return 0, 0, 0, false
	}
	return n, width, padding, true
}

func lastTwoDigits(year int) int { return (year%100 + 100) % 100 }

// isoWeek relies on the weekday and the day of the year, not on the date.
func (f *Fields) isoWeek() (year, week int) {
	thursday := time.Date(f.Year, time.January, f.YearDay+3-(f.Weekday+6)%7, 0, 0, 0, 0, time.UTC)
	return thursday.Year(), (thursday.YearDay() + 6) / 7
}

func (f *Fields) text(conversion byte, zone *time.Location) (_ string, ok bool) {
	switch conversion {
	case 'a':
		return time.Weekday(f.Weekday).String()[:3], true
	case 'A':
		return time.Weekday(f.Weekday).String(), true
	case 'b', 'h':
		return time.Month(f.Month).String()[:3], true
	case 'B':
		return time.Month(f.Month).String(), true
	case 'p':
		return [...]string{"AM", "PM"}[f.Hour/12], true
	case 'P':
		return [...]string{"am", "pm"}[f.Hour/12], true
	case 'Z':
		return f.Zone, true
	case 'z':
		return f.offsetText(), true
	case 'n':
		return "\n", true
	case 't':
		return "\t", true
	case '%':
		return "%", true
	}
	format, ok := Composite[conversion]
	return f.Format(format, zone), ok
}

func (f *Fields) offsetText() string {
	if f.DST < 0 {
		return ""
	}
	sign, minutes := "+", f.Offset/60
	if f.Offset < 0 {
		sign, minutes = "-", -minutes
	}
	return string(directive{}.appendNumber([]byte(sign), minutes/60*100+minutes%60, 4, '0'))
}
