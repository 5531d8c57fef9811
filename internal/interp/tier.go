package interp

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gorgon-py/gorgon/internal/jit"
	"github.com/gorgon-py/gorgon/internal/object"
)

// enableTier turns machine code on, as the words of -X jit say.
func enableTier(r *object.Runtime, setting string) error {
	var options jit.Options
	for word := range strings.SplitSeq(setting, ",") {
		switch word {
		case "", "on", "1":
		case "off", "0":
			return nil
		case "eager":
			options.Eager = true
		case "chaos":
			options.Eager, options.Chaos = true, true
		case "nobarriers":
			options.OmitBarriers = true
		case "log", "ssa", "code":
			*map[string]*io.Writer{"log": &options.Log, "ssa": &options.SSA, "code": &options.Code}[word] = os.Stderr
		case "perf":
			file, err := os.Create(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()))
			if err != nil {
				return err
			}
			options.PerfMap = file
		default:
			return fmt.Errorf("-X jit / PYTHON_JIT: %q is not one of on, off, eager, chaos, log, ssa, code and perf", word)
		}
	}
	jit.Enable(r, options)
	return nil
}
