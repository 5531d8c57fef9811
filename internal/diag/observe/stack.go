// Package observe is what the diagnostics share: places in the program, the
// names of threads and locks, and the view of what every thread is doing.
package observe

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A Program is a runtime as the diagnostics see it.
type Program struct {
	*object.Runtime
	sources sync.Map // file name → its lines
	threads sync.Map // Ident → *Thread
}

// A Place is an instruction. The zero Place is unknown.
type Place struct {
	Code   *object.Code
	Offset int
}

// Line returns p's line number.
func (p Place) Line() int { return max(p.Code.PositionAt(p.Offset).Line, p.Code.FirstLine) }

// String returns the file's last name and the line, or "".
func (p Place) String() string {
	if p.Code == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.Code.Filename[strings.LastIndexByte(p.Code.Filename, '/')+1:], p.Line())
}

// A Stack lists a thread's calls, innermost first.
type Stack []Place

// StackOf appends the innermost frames of t, which is the caller or is being visited, while there is room.
func StackOf(t *object.Thread, room Stack) Stack {
	for f := vm.Caller(t, 0); f != nil && len(room) < cap(room); f = f.Back() {
		room = append(room, Place{f.Code(), f.Lasti()})
	}
	return room
}

// InLibrary reports whether code is part of the standard library.
func (p *Program) InLibrary(code *object.Code) bool {
	rest, below := strings.CutPrefix(code.Filename, p.Config.LibraryDir)
	return below && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "/site-packages/") || strings.HasPrefix(code.Filename, "<frozen ")
}

// A Call is where a program's own code stands.
type Call struct {
	Place
	// Into is the library's function that it has called there, or nil.
	Into *object.Code
}

// Where returns the Call of t, which is the caller or is being visited. If all
// of its frames are the library's, that is the innermost.
func (p *Program) Where(t *object.Thread) (c Call) {
	top := vm.Caller(t, 0)
	for f := top; f != nil; f = f.Back() {
		if !p.InLibrary(f.Code()) {
			c.Place = Place{f.Code(), f.Lasti()}
			return c
		}
		c.Into = f.Code()
	}
	if top == nil {
		return Call{}
	}
	return Call{Place: Place{top.Code(), top.Lasti()}}
}

// Source returns the text of a place's line, or "".
func (p *Program) Source(at Place) string {
	if at.Code == nil {
		return ""
	}
	lines, known := p.sources.Load(at.Code.Filename)
	if !known {
		lines = p.readSource(at.Code.Filename)
		p.sources.Store(at.Code.Filename, lines)
	}
	if all, n := lines.([]string), at.Line(); n > 0 && n <= len(all) {
		const longest = 200
		text := strings.TrimSpace(all[n-1])
		return strings.ToValidUTF8(text[:min(len(text), longest)], "?")
	}
	return ""
}

// readSource reads only regular files, since a pipe's data is the program's.
func (p *Program) readSource(name string) []string {
	if st, err := p.Host.Stat(host.Cwd, name, 0); err != nil || st.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil
	}
	data, _ := host.ReadFile(p.Host, name) // a report does without lines that it cannot read
	return strings.Split(string(data), "\n")
}

// WriteStack writes s as a traceback does, without the frames that every thread begins with.
func (p *Program) WriteStack(out *strings.Builder, indent string, s Stack) {
	for len(s) > 1 && p.isPlumbing(s[len(s)-1].Code) {
		s = s[:len(s)-1]
	}
	for i := len(s) - 1; i >= 0; i-- {
		fmt.Fprintf(out, "%sFile \"%s\", line %d, in %s\n", indent, s[i].Code.Filename, s[i].Line(), s[i].Code.Name)
		if text := p.Source(s[i]); text != "" {
			fmt.Fprintf(out, "%s  %s\n", indent, text)
		}
	}
}

func (p *Program) isPlumbing(code *object.Code) bool {
	return p.InLibrary(code) && (strings.HasPrefix(code.QualName, "Thread._bootstrap") || code.QualName == "Thread.run" || code.Filename == "<frozen runpy>")
}
