package armor

import "strings"

const maxUULine = 45

// EncodeUU writes data as one uuencoded line, with zero as a backtick if asked.
func EncodeUU(data string, backtick bool) ([]byte, error) {
	if len(data) > maxUULine {
		return nil, Error("At most 45 bytes at once")
	}
	digit := func(sextet int) byte {
		if sextet &= 63; sextet == 0 && backtick {
			return '`'
		}
		return byte(' ' + sextet)
	}
	out := []byte{digit(len(data))}
	for padded := data + "\x00\x00"; len(padded) >= 3; padded = padded[3:] {
		bits := int(padded[0])<<16 | int(padded[1])<<8 | int(padded[2])
		out = append(out, digit(bits>>18), digit(bits>>12), digit(bits>>6), digit(bits))
	}
	return append(out, '\n'), nil
}

// DecodeUU decodes one uuencoded line, which may have lost its trailing spaces.
func DecodeUU(line string) ([]byte, error) {
	if line == "" {
		return nil, Error("Missing length byte")
	}
	size, line := int(line[0]-' ')&63, line[1:]
	out := make([]byte, 0, size)
	for bits, count := 0, 0; len(out) < size; {
		c := byte(' ')
		if line != "" {
			c, line = line[0], line[1:]
		}
		if c == '\n' || c == '\r' {
			c = ' '
		} else if c < ' ' || c > '`' {
			return nil, Error("Illegal char")
		}
		if bits, count = bits<<6|int(c-' ')&63, count+6; count >= 8 {
			count -= 8
			out = append(out, byte(bits>>count))
		}
	}
	if strings.Trim(line, " `\r\n") != "" {
		return nil, Error("Trailing garbage")
	}
	return out, nil
}
