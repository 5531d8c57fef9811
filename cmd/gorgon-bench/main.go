// Command gorgon-bench times Python programs on Gorgon and on its peers.
//
// Each program is run as "NAME.py THREADS" and must print what NAME.out holds.
//
//	go run ./cmd/gorgon-bench -threads 1,2 -peer pypy=/opt/pypy/bin/pypy3 benchmarks/dp_tables.py
//
// With -micro it times the expressions in benchmarks/micro instead, and prints the worst ratio first.
//
//	go run ./cmd/gorgon-bench -micro -match split -runs 1 benchmarks/micro/type_str.py
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// An interpreter is a named command that runs a Python program.
type interpreter struct {
	name    string
	command []string
}

type options struct {
	gorgon     string
	withOracle bool
	peers      []interpreter
	threads    []int
	runs       int
	micro      bool
	match      string
	chart      string
}

func main() {
	opts := options{threads: []int{1, 2}}
	flag.StringVar(&opts.gorgon, "gorgon", "", "`path` of the command to time (default: build ./cmd/gorgon)")
	flag.BoolVar(&opts.withOracle, "cpython", true, "compare with the CPython of the pinned library module")
	flag.IntVar(&opts.runs, "runs", 3, "runs of each program; the fastest counts")
	flag.BoolVar(&opts.micro, "micro", false, "time tables of expressions (default: benchmarks/micro/*.py) beside the last peer")
	flag.StringVar(&opts.match, "match", "", "with -micro, time only the cases whose names match this `regexp`")
	flag.StringVar(&opts.chart, "chart", "", "also draw the whole programs' ratios in this SVG `file`")
	flag.Func("peer", "also compare with `name=command`; may be repeated", opts.addPeer)
	flag.Func("threads", "comma-separated thread `counts` (default 1,2)", opts.setThreads)
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: gorgon-bench [flags] [program.py ...]   (default: benchmarks/*.py)")
		flag.PrintDefaults()
	}
	flag.Parse()
	_ = os.Unsetenv("PYTHONDONTWRITEBYTECODE") // or each run would time the compiling of what it imports
	if err := run(opts, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "gorgon-bench:", err)
		os.Exit(1)
	}
}

func (o *options) addPeer(text string) error {
	name, command, _ := strings.Cut(text, "=")
	words := strings.Fields(command)
	if name == "" || len(words) == 0 {
		return errors.New("want name=command")
	}
	o.peers = append(o.peers, interpreter{name, words})
	return nil
}

func (o *options) setThreads(text string) error {
	o.threads = nil
	for field := range strings.SplitSeq(text, ",") {
		count, err := strconv.Atoi(field)
		if err != nil || count < 1 {
			return fmt.Errorf("%q is not a thread count", field)
		}
		o.threads = append(o.threads, count)
	}
	return nil
}

func run(opts options, programs []string) error {
	if opts.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	if opts.chart != "" && (opts.micro || !opts.withOracle && len(opts.peers) == 0) {
		return errors.New("-chart needs whole programs, and a peer")
	}
	if len(programs) == 0 {
		pattern := "benchmarks/*.py"
		if opts.micro {
			pattern = "benchmarks/micro/*.py"
		}
		if programs, _ = filepath.Glob(pattern); len(programs) == 0 {
			return fmt.Errorf("no %s here; name the programs to time", pattern)
		}
	}
	scratch, err := os.MkdirTemp("", "gorgon-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	interpreters, err := opts.interpreters(scratch)
	if err != nil {
		return err
	}
	if opts.micro {
		return runMicro(interpreters, programs, opts.match, opts.runs)
	}
	results, err := measureAll(interpreters, programs, opts.threads, opts.runs)
	if err != nil {
		return err
	}
	if _, err = fmt.Print(results.report()); err != nil || opts.chart == "" {
		return err
	}
	return os.WriteFile(opts.chart, []byte(results.chart()), 0o644)
}

// interpreters returns Gorgon, built in scratch if need be, and then its peers.
func (o options) interpreters(scratch string) ([]interpreter, error) {
	if o.gorgon == "" {
		o.gorgon = filepath.Join(scratch, "gorgon")
		build := exec.Command("go", "build", "-o", o.gorgon, "github.com/gorgon-py/gorgon/cmd/gorgon")
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("go build: %w\n%s", err, output)
		}
	}
	all := []interpreter{{"gorgon", []string{o.gorgon}}}
	if o.withOracle {
		path, err := oracle.Path()
		if err != nil {
			return nil, err
		}
		all = append(all, interpreter{"cpython", []string{path}})
		// On Linux a child's peak memory starts from this process's, which unpacking the oracle raises.
		debug.FreeOSMemory()
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	}
	return append(all, o.peers...), nil
}
