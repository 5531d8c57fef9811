package ucd

import (
	"compress/zlib"
	"io"
	"iter"
	"strconv"
	"strings"
)

// must unwraps a result from reading the embedded tables, which are well-formed.
func must[T any](value T, err error) T {
	if err != nil {
		panic("ucd: damaged table: " + err.Error())
	}
	return value
}

func inflate(table string) string {
	const ratio = 6 // enough for the largest
	var text strings.Builder
	text.Grow(ratio * len(table))
	must(io.Copy(&text, must(zlib.NewReader(strings.NewReader(table)))))
	return text.String()
}

// rows yields the fields of each line of a compressed table.
func rows(table string) iter.Seq[[]string] {
	text := inflate(table)
	return func(yield func([]string) bool) {
		for line := range strings.SplitSeq(text, "\n") {
			if !yield(strings.Split(line, ";")) {
				return
			}
		}
	}
}

func parseCode(hex string) rune { return rune(must(strconv.ParseInt(hex, 16, 32))) }

func parseCodes(list string) (codes []rune) {
	for hex := range strings.FieldsSeq(list) {
		codes = append(codes, parseCode(hex))
	}
	return codes
}
