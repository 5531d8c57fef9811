package sre

import (
	"slices"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
)

type nodeKind uint8

const (
	nodeFail    nodeKind = iota
	nodeLiteral          // the character arg
	nodeSet              // a character that passes test
	nodeAt               // the position arg
	nodeMark             // record the position in mark arg
	nodeBranch           // one of bodies
	nodeRepeat           // bodies[0], min to max times
	nodeAtomic           // bodies[0], never re-entered
	nodeLook             // bodies[0] matches from arg characters back
	nodeLookNot          // the opposite
	nodeBackref          // the text of group arg+1
	nodeIfGroup          // bodies[0] if group arg+1 has matched, else bodies[1]
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

// A node is one item of a pattern; a sequence is a slice of them.
type node struct {
	kind     nodeKind
	greed    greed
	rule     caseRule
	arg      int
	min, max int
	test     charTest
	discerns bool // test may tell characters beyond ASCII apart
	bodies   [][]*node
}

// maxNesting bounds the recursion of everything that walks the tree.
const maxNesting = 20000

// A parser reads code words. After an error it reads only zeros, which end every loop.
type parser struct {
	code     []uint32
	pos      int
	groups   int
	depth    int
	backrefs bool
	invalid  bool
	discerns bool // of the set being read
}

func (p *parser) require(ok bool) {
	if !ok {
		p.invalid = true
	}
}

func (p *parser) word() uint32 {
	if w := p.words(1); w != nil {
		return w[0]
	}
	return 0
}

func (p *parser) words(n int) []uint32 {
	if p.require(n <= len(p.code)-p.pos); p.invalid {
		return nil
	}
	p.pos += n
	return p.code[p.pos-n : p.pos]
}

func (p *parser) codePoint() uint32 {
	c := p.word()
	p.discerns = p.discerns || c >= utf8.RuneSelf
	return c
}

func (p *parser) below(limit int) int {
	n := int(p.word())
	p.require(n < limit)
	return n
}

func (p *parser) expect(code uint32) { p.require(p.word() == code) }

// target reads a forward offset and returns the position that it names.
func (p *parser) target() int {
	from := p.pos
	return from + p.below(len(p.code)-from+1)
}

// pattern parses all of the code, and returns it with the length of its shortest match.
func (p *parser) pattern() (items []*node, minLength int) {
	if len(p.code) > 0 && p.code[0] == codeInfo {
		p.pos++
		end := p.target()
		p.word()
		minLength = int(p.word())
		p.require(p.pos < end)
		p.pos = end
	}
	return p.closedBy(len(p.code), codeSuccess), minLength
}

// closedBy parses a sequence that is followed by the word closer, just before end.
func (p *parser) closedBy(end int, closer uint32) []*node {
	items := p.sequence(end - 1)
	p.expect(closer)
	return items
}

func (p *parser) sequence(end int) []*node {
	items := p.itemsBefore(end)
	p.require(p.pos == end)
	return items
}

// itemsBefore parses items until end or a jump.
func (p *parser) itemsBefore(end int) (items []*node) {
	p.depth++
	p.require(p.depth < maxNesting)
	for !p.invalid && p.pos < end && p.code[p.pos] != codeJump {
		items = append(items, p.item())
	}
	p.depth--
	return items
}

func (p *parser) item() *node {
	p.discerns = false
	switch code := p.word(); code {
	case codeFailure:
		return &node{kind: nodeFail}
	case codeLiteral:
		arg := int(p.codePoint())
		return &node{kind: nodeLiteral, arg: arg, discerns: p.discerns}
	case codeAt:
		return &node{kind: nodeAt, arg: p.below(atCount)}
	case codeMark:
		return &node{kind: nodeMark, arg: p.below(2 * p.groups)}
	case codeBranch:
		return p.branch()
	case codeRepeat, codePossessiveRepeat, codeRepeatOne, codeMinRepeatOne, codePossessiveRepeatOne:
		return p.repeat(code)
	case codeAtomicGroup:
		return &node{kind: nodeAtomic, bodies: [][]*node{p.closedBy(p.target(), codeSuccess)}}
	case codeAssert:
		return p.look(nodeLook)
	case codeAssertNot:
		return p.look(nodeLookNot)
	case codeGroupRef, codeGroupRefIgnore, codeGroupRefLocIgnore, codeGroupRefUniIgnore:
		p.backrefs = true
		return &node{kind: nodeBackref, arg: p.below(p.groups), rule: caseRuleOf(code)}
	case codeGroupRefExists:
		return p.conditional()
	default:
		test := p.character(code)
		return &node{kind: nodeSet, test: test, discerns: p.discerns || caseRuleOf(code) == unicodeCase}
	}
}

func caseRuleOf(code uint32) caseRule {
	switch {
	case code >= codeGroupRefUniIgnore:
		return unicodeCase
	case code >= codeGroupRefLocIgnore:
		return localeCase
	case code >= codeGroupRefIgnore:
		return asciiCase
	}
	return exactCase
}

func (p *parser) branch() *node {
	n := &node{kind: nodeBranch}
	var exits []int
	for from := p.pos; ; from = p.pos {
		end := p.target()
		if end == from {
			break
		}
		n.bodies = append(n.bodies, p.closedBy(end-1, codeJump))
		exits = append(exits, p.target())
	}
	p.require(len(exits) > 0)
	for _, exit := range exits {
		p.require(exit == p.pos)
	}
	return n
}

func (p *parser) repeat(code uint32) *node {
	end := p.target()
	n := &node{kind: nodeRepeat, min: int(p.word()), max: int(p.word())}
	p.require(n.min <= n.max)
	if n.max == MaxRepeat {
		n.max = unbounded
	}
	closer := uint32(codeSuccess)
	switch code {
	case codeRepeat:
		end++
		closer = codeMaxUntil
		if 0 < end && end <= len(p.code) && p.code[end-1] == codeMinUntil {
			closer, n.greed = codeMinUntil, lazy
		}
	case codePossessiveRepeat:
		end++
		n.greed = possessive
	case codeMinRepeatOne:
		n.greed = lazy
	case codePossessiveRepeatOne:
		n.greed = possessive
	}
	p.require(end <= len(p.code))
	n.bodies = [][]*node{p.closedBy(end, closer)}
	return n
}

func (p *parser) look(kind nodeKind) *node {
	end := p.target()
	return &node{kind: kind, arg: int(p.word()), bodies: [][]*node{p.closedBy(end, codeSuccess)}}
}

func (p *parser) conditional() *node {
	p.backrefs = true
	n := &node{kind: nodeIfGroup, arg: p.below(p.groups), bodies: make([][]*node, 2)}
	end := p.target() - 1 // this offset counts from the group number
	n.bodies[0] = p.itemsBefore(end)
	if p.pos != end {
		p.expect(codeJump)
		exit := p.target()
		p.require(p.pos == end)
		n.bodies[1] = p.sequence(exit)
	}
	return n
}

// character parses an operator that matches one character.
func (p *parser) character(code uint32) charTest {
	rule := caseRuleOf(code)
	switch code {
	case codeAny:
		return charTest(isNewline).negated()
	case codeAnyAll:
		return isAnything
	case codeCategory:
		return p.category()
	case codeLiteralIgnore, codeLiteralLocIgnore, codeLiteralUniIgnore:
		return rule.apply(equalTo(p.codePoint()))
	case codeNotLiteral, codeNotLiteralIgnore, codeNotLiteralLocIgnore, codeNotLiteralUniIgnore:
		return rule.apply(equalTo(p.codePoint())).negated()
	case codeIn, codeInIgnore, codeInLocIgnore, codeInUniIgnore:
		return rule.apply(p.set())
	}
	p.invalid = true
	return isAnything
}

func (p *parser) category() charTest {
	code := p.below(2 * len(categories))
	if p.invalid {
		return isAnything
	}
	p.discerns = p.discerns || code/2 >= firstUnicodeCategory
	if code%2 == 1 {
		return categories[code/2].negated()
	}
	return categories[code/2]
}

func (p *parser) set() charTest {
	end := p.target()
	var members []charTest
	negate := false
	for code := p.word(); code != codeFailure; code = p.word() {
		if code == codeNegate {
			negate = !negate
		} else {
			members = append(members, p.setMember(code))
		}
	}
	p.require(p.pos == end)
	if negate {
		return anyOf(members).negated()
	}
	return anyOf(members)
}

func (p *parser) setMember(code uint32) charTest {
	switch code {
	case codeLiteral:
		return equalTo(p.codePoint())
	case codeRange:
		return between(p.codePoint(), p.codePoint())
	case codeRangeUniIgnore:
		p.discerns = true
		return between(p.word(), p.word()).orMapped(ucd.ToUpper)
	case codeCategory:
		return p.category()
	case codeCharset:
		words := p.words(bitmapWords)
		p.discerns = p.discerns || p.invalid || slices.Max(words[bitmapWords/2:]) != 0
		return inBitmap(words)
	case codeBigCharset:
		p.discerns = true
		count := int(p.word())
		pages := p.words(256 / CodeSize)
		for page := rune(0); page < 256 && !p.invalid; page++ {
			p.require(blockOf(pages, page) < count)
		}
		return inPagedBitmap(pages, p.words(count*bitmapWords))
	}
	p.invalid = true
	return isAnything
}
