package text

import "strings"

// LastIndex is strings.LastIndex, which reads a byte at a time, sped up by
// ruling out blocks with the vectorized forward search.
func LastIndex(s, needle string) int {
	const firstBlock, largestBlock = 64, 1024
	for block := firstBlock; ; block = min(2*block, largestBlock) {
		step := max(block, len(needle))
		start := max(len(s)-len(needle)-step, 0)
		if start == 0 || strings.Contains(s[start:], needle) {
			if i := strings.LastIndex(s[start:], needle); i >= 0 {
				return start + i
			}
			return -1
		}
		s = s[:start+len(needle)-1]
	}
}
