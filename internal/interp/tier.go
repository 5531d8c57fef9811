package interp

import (
	"fmt"
	"os"

	"github.com/gorgon-py/gorgon/internal/jit"
	"github.com/gorgon-py/gorgon/internal/object"
)

// enableTier turns machine code on, as the words of -X jit say.
func enableTier(r *object.Runtime) error {
	var options jit.Options
	for _, word := range r.Config.JIT {
		switch word {
		case "off", "0":
			return nil
		case "eager":
			options.Eager = true
		case "chaos":
			options.Eager, options.Chaos = true, true
		case "nobarriers":
			options.OmitBarriers = true
		case "log":
			options.Log = os.Stderr
		case "ssa":
			options.SSA = os.Stderr
		case "code":
			options.Code = os.Stderr
		case "perf":
			path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
			_ = os.Remove(path) // an earlier process may have had this id
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err != nil {
				return err
			}
			options.PerfMap = file
		}
	}
	jit.Enable(r, options)
	return nil
}
