// Package config reads a runtime's settings from a command line and from the
// PYTHON* environment variables, by the same rules as CPython's command.
package config

// Action says what the command is asked to do.
type Action int

// The actions. Config.Target holds the operand of those that have one.
const (
	RunStdin Action = iota
	RunFile
	RunCommand
	RunModule
	PrintText // Target is help text
	PrintVersion
	PrintBuild
)

// GILPolicy says whether threads take turns, and how.
type GILPolicy string

// The values of -X gil.
const (
	NoGIL    GILPolicy = "0"
	TimedGIL GILPolicy = "1"
	TicksGIL GILPolicy = "ticks"
)

// Config is everything that is fixed when a runtime starts.
type Config struct {
	Action   Action
	Target   string
	Argv     []string // sys.argv
	OrigArgv []string // sys.orig_argv

	// Where Gorgon is, as Locate finds it.
	Executable, Prefix, BasePrefix string
	// Binary is Executable with its links followed. LibraryDir lies inside it.
	Binary, LibraryDir string

	// The fields of sys.flags. Those that are counts say how often their option was given.
	BytesWarning, Debug, Inspect, Interactive, Optimize, Quiet, Verbose int
	IntMaxStrDigits                                                     int
	DontWriteBytecode, NoUserSite, NoSite, IgnoreEnvironment            bool
	Isolated, DevMode, UTF8Mode, WarnDefaultEncoding, SafePath          bool
	ThreadInheritContext, ContextAwareWarnings                          bool

	GIL         GILPolicy
	GILIsChosen bool // by an option or a variable
	// JIT holds the words of -X jit.
	JIT []string
	Diagnostics

	RandomHashSeed bool // whatever PYTHONHASHSEED says
	FixedHashSeed  bool
	HashSeed       uint32

	WarnOptions []string // lowest priority first
	XOptions    []string // each "name" or "name=value"
	Path        []string // the front of sys.path

	Unbuffered, SkipFirstLine, FaultHandler bool
	NoDebugRanges                           bool
	ImportTime                              int    // 2 reports the modules that are loaded already too
	TracemallocFrames                       int    // starts tracemalloc if positive
	IOEncoding, IOErrors                    string // of the standard streams; "" is UTF-8, or strict
	PycachePrefix                           string
	CheckHashBasedPycs                      string
	StartupFile                             string
	CPUCount                                int // overrides os.cpu_count() if positive
}

// Limits on conversions between int and decimal text.
const (
	DefaultIntMaxStrDigits = 4300
	MinIntMaxStrDigits     = 640
)

// UsageError is a mistake in the command line's syntax.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Default returns the settings that an empty command line and environment leave.
func Default() *Config {
	return &Config{GIL: NoGIL, IntMaxStrDigits: DefaultIntMaxStrDigits, CheckHashBasedPycs: "default"}
}

// Parse reads args, which start with the program's name, and the environment.
// An error that is not a UsageError reports a setting with a bad value.
func Parse(args []string, getenv func(string) string) (*Config, error) {
	c := Default()
	c.OrigArgv = args
	if err := c.readArguments(args[min(1, len(args)):]); err != nil {
		return nil, err
	}
	if c.Action >= PrintText {
		return c, nil
	}
	return c, c.readSettings(getenv)
}
