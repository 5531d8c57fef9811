//go:build !race

// func hugeFrame()
TEXT ·hugeFrame(SB), 0, $33554432-0
	RET
