package object

// IsInterned reports whether s is the str that Intern returns for its text.
func (s *Str) IsInterned() bool {
	interned.Lock()
	defer interned.Unlock()
	pinned, _ := interned.pinned.Load().find(s.s)
	return pinned == s || interned.weak[s.s].Value() == s
}
