// func hugeFrame()
TEXT ·hugeFrame(SB), 0, $67108864-0
	RET
