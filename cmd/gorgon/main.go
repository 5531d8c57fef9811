// Command gorgon runs Python 3.14 programs, with the command line of python.
package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	_ "github.com/gorgon-py/gorgon/cmd/gorgon/prefault" // works from its init
	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/signals"
	"github.com/gorgon-py/gorgon/internal/stdlib"
)

const (
	statusFailed = 1
	statusUsage  = 2
)

func main() {
	c, err := config.Parse(os.Args, os.Getenv)
	if _, ok := errors.AsType[config.UsageError](err); ok {
		fmt.Fprintf(os.Stderr, "%v\n%sRun with -h to list the options.\n", err, config.Usage(os.Args[0]))
		os.Exit(statusUsage)
	}
	exitOn(err)
	switch c.Action {
	case config.PrintText:
		fmt.Print(c.Target)
	case config.PrintVersion:
		fmt.Println("Python", config.PythonVersion())
	case config.PrintBuild:
		fmt.Println("Python", config.Build())
	default:
		run(c)
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Fatal Python error:", err)
		os.Exit(statusFailed)
	}
}

func run(c *config.Config) {
	growStack(false)
	host.StartPoller()
	exitOn(c.Locate())
	library, err := stdlib.Open()
	exitOn(err)
	if c.FixedHashSeed {
		object.SetHashSeed(c.HashSeed)
	}
	tuneGoRuntime()
	stopProfiles := startProfiles()
	table := signals.TakeOver()
	status := interp.Run(host.Mount(host.OS{}, c.LibraryDir, library), c, table)
	stopProfiles()
	if status == interp.StatusInterrupted {
		// A shell stops its own script only if its child died of the signal.
		exitOn(table.ActByDefault(unix.SIGINT))
		status = 128 + int(unix.SIGINT)
	}
	os.Exit(status)
}

// growStack makes room for nested imports in one step, while there are few frames to move.
// Its argument is false, so that it touches none of the room.
//
//go:noinline
func growStack(touch bool) byte {
	if !touch {
		return 0
	}
	var room [120 << 10]byte
	return room[len(os.Args)]
}
