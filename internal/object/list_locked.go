package object

// LockedTrySet stores the item with index i, and reports whether there is one. The caller holds Lock.
func (l *List) LockedTrySet(i int, v Value) bool {
	s := l.store.Load()
	if uint(i) >= uint(uint32(s.length.w)) {
		return false
	}
	s.field(i).Store(v)
	return true
}

// LockedAppendInRoom appends v if the store has room, and reports whether it had. The caller holds Lock.
func (l *List) LockedAppendInRoom(v Value) bool {
	s := l.store.Load()
	n := s.length.w
	if n == s.capacity.w {
		return false
	}
	s.field(int(uint32(n))).Store(v)
	s.length.store(int(n + 1))
	return true
}
