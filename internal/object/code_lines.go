package object

// LineAt returns the line of the instruction at an offset, or -1.
func (c *Code) LineAt(offset int) int {
	line := -1
	if lines := c.lineTable(); offset >= 0 && offset/2 < len(lines) {
		line = int(lines[offset/2])
	}
	if line < 0 && offset <= 0 {
		return c.FirstLine
	}
	return line
}

func (c *Code) lineTable() []int32 {
	if c.Lines.Load() == nil {
		lines := make([]int32, 0, len(c.Code.Code)/2)
		for location := range c.Locations() {
			for len(lines) < min((location.End+1)/2, cap(lines)) {
				lines = append(lines, int32(location.Line))
			}
		}
		c.Lines.Store(&lines)
	}
	return *c.Lines.Load()
}
