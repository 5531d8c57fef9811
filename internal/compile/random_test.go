package compile

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// grammar makes programs that nest every kind of scope and control flow. $B is a
// block. The first choice of each rule ends the recursion.
var grammar = map[string][]string{
	"$N": {"a", "a", "b", "b", "c", "__p", "super", "__class__", "__classdict__", "__conditional_annotations__"},
	"$E": {
		"$N", "$N", "$N", "1", "None", "($E, $E)", "[$E, *$E]", "f($E, k=$E)", "$N.m($E)", "super().m", "($E and $E)", "($E or $E)",
		"(not $E)", "($E < $E < $E)", "($E is None)", "($E if $E else $E)", "(lambda $N: $E)", "(lambda: $E)", "($N := $E)",
		"[$E for $N in $E]", "{$E: $E for $N in $E if $E for $N in $E}", "any($E for $N in $E)", "[$E async for $N in $E]",
		"(await $E)", "(yield $E)", "$N[$E:$E]",
	},
	"$P": {"1", "$N", "[$P, *_, $P]", "[$P, $P]", "{1: $P, **r}", "C($P, k=$P)", "([a, b] | C(b, a))", "($P as $N)"},
	"$S": {
		"$E", "$N = $E", "$N, $N = $E, $E", "$N += $E", "$N: $E", "$N: $E = $E", "del $N", "global $N", "nonlocal $N", "pass",
		"return $E", "return", "break", "continue", "raise", "assert $E", "type $N[T: $E] = $E",
		"if $E:$B", "if $E:$B\nelse:$B", "while $E:$B\nelse:$B", "for $N in $E:$B", "async for $N in $E:$B",
		"with $E as $N:$B", "async with $E:$B", "try:$B\nfinally:$B", "try:$B\nexcept $E as $N:$B\nelse:$B", "try:$B\nexcept* $E:$B",
		"match $E:\n case $P if $E:\n  $N = 1\n case $P: return", "def $N($N: $E):$B", "async def f(a):$B", "def f[$N]() -> $E:$B",
		"class C:$B", "class C:$B", "class C[$N]($E):$B",
	},
}

var symbol = regexp.MustCompile(`\$[A-Z]`)

func expand(r *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		if name == "$B" {
			return strings.ReplaceAll(expand(r, strings.Repeat("\n$S", 1+r.IntN(2)), depth), "\n", "\n ")
		}
		choices := grammar[name]
		if depth <= 0 && name != "$N" {
			choices = choices[:1]
		}
		return expand(r, choices[r.IntN(len(choices))], depth-1-r.IntN(2))
	})
}

func randomProgram(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	frames := []string{"$S\n$S", "class C:$B", "async def f(a, b):$B", "def f(a, b):\n class C:\n  if a: c: $E\n  c = $E", "async def f(a):\n while a:\n  try: return $E\n  finally: b = $E"}
	return expand(r, frames[r.IntN(len(frames))], 2+r.IntN(4))
}

func TestRandomProgramsCompileToValidCode(t *testing.T) {
	compiled := 0
	for seed := range uint64(8000) {
		source := randomProgram(seed)
		if _, err := compileChecked(t, source, "exec", Options{Filename: source}); err == nil {
			compiled++
		}
	}
	if compiled < 1000 {
		t.Errorf("only %d programs were valid", compiled)
	}
}
