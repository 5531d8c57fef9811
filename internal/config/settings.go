package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// settings reads values that come from an -X option or, failing that, a variable.
type settings struct {
	*Config
	getenv func(string) string
}

func (c *Config) readSettings(getenv func(string) string) error {
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG"), "C")
	if c.IgnoreEnvironment {
		getenv = func(string) string { return "" }
	}
	s := settings{c, getenv}
	s.readSwitches()
	s.readWarnOptions()
	c.Path = filepath.SplitList(getenv("PYTHONPATH"))
	c.IOEncoding, c.IOErrors, _ = strings.Cut(getenv("PYTHONIOENCODING"), ":")
	c.StartupFile = getenv("PYTHONSTARTUP")
	c.PycachePrefix, _ = s.lookup("pycache_prefix", "PYTHONPYCACHEPREFIX", "")
	c.UTF8Mode = locale == "C" || locale == "POSIX" // PEP 540
	err := cmp.Or(
		s.readBool(&c.UTF8Mode, "utf8", "PYTHONUTF8", "1"),
		s.readBool(&c.ThreadInheritContext, "thread_inherit_context", "PYTHON_THREAD_INHERIT_CONTEXT", ""),
		s.readBool(&c.ContextAwareWarnings, "context_aware_warnings", "PYTHON_CONTEXT_AWARE_WARNINGS", ""),
		s.readGIL(), s.readJIT(), s.readHashSeed(), s.readIntMaxStrDigits(), s.readCPUCount(),
		s.readImportTime(), s.readTracemalloc(), s.readDiagnostics(),
	)
	if c.IOEncoding == "" && c.IOErrors == "" && (c.UTF8Mode || locale == "POSIX" || strings.HasPrefix(locale+".", "C.")) {
		c.IOErrors = "surrogateescape"
	}
	return err
}

// lookup returns a setting's value, and how the user named it, or "" if it
// isn't set. An option with no "=" has the value bare.
func (s settings) lookup(option, variable, bare string) (value, source string) {
	for _, given := range s.XOptions {
		switch name, value, hasValue := strings.Cut(given, "="); {
		case name != option:
		case hasValue:
			return value, "-X " + option
		default:
			return bare, "-X " + option
		}
	}
	if value := s.getenv(variable); value != "" {
		return value, variable
	}
	return "", ""
}

func (s settings) isSet(option, variable string) bool {
	_, source := s.lookup(option, variable, "")
	return source != ""
}

// level reads a variable as a count of options; text that isn't a count means 1.
func (s settings) level(variable string) int {
	text := s.getenv(variable)
	if text == "" {
		return 0
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && n >= 0 {
		return int(n)
	}
	return 1
}

func (s settings) readSwitches() {
	s.Debug = max(s.Debug, s.level("PYTHONDEBUG"))
	s.Inspect = max(s.Inspect, s.level("PYTHONINSPECT"))
	s.Optimize = max(s.Optimize, s.level("PYTHONOPTIMIZE"))
	s.Verbose = max(s.Verbose, s.level("PYTHONVERBOSE"))
	s.DontWriteBytecode = s.DontWriteBytecode || s.level("PYTHONDONTWRITEBYTECODE") > 0
	s.NoUserSite = s.NoUserSite || s.level("PYTHONNOUSERSITE") > 0
	s.Unbuffered = s.Unbuffered || s.level("PYTHONUNBUFFERED") > 0
	s.SafePath = s.SafePath || s.getenv("PYTHONSAFEPATH") != ""
	s.DevMode = s.isSet("dev", "PYTHONDEVMODE")
	s.FaultHandler = s.DevMode || s.isSet("faulthandler", "PYTHONFAULTHANDLER")
	s.NoDebugRanges = s.isSet("no_debug_ranges", "PYTHONNODEBUGRANGES")
	s.WarnDefaultEncoding = s.isSet("warn_default_encoding", "PYTHONWARNDEFAULTENCODING")
}

func (s settings) readWarnOptions() {
	var all []string
	if s.DevMode {
		all = append(all, "default")
	}
	all = append(all, strings.FieldsFunc(s.getenv("PYTHONWARNINGS"), func(r rune) bool { return r == ',' })...)
	all = append(all, s.WarnOptions...)
	if s.BytesWarning == 1 {
		all = append(all, "default::BytesWarning")
	} else if s.BytesWarning > 1 {
		all = append(all, "error::BytesWarning")
	}
	s.WarnOptions = nil
	for _, option := range all {
		if !slices.Contains(s.WarnOptions, option) {
			s.WarnOptions = append(s.WarnOptions, option)
		}
	}
}

func (s settings) readBool(setting *bool, option, variable, bare string) error {
	switch value, source := s.lookup(option, variable, bare); {
	case source == "":
	case value == "0" || value == "1":
		*setting = value == "1"
	default:
		return fmt.Errorf(`%s must be "0" or "1"`, source)
	}
	return nil
}

func (s settings) readGIL() error {
	switch value, source := s.lookup("gil", "PYTHON_GIL", ""); {
	case source == "":
	case slices.Contains([]GILPolicy{NoGIL, TimedGIL, TicksGIL}, GILPolicy(value)):
		s.GIL, s.GILIsChosen = GILPolicy(value), true
	default:
		return fmt.Errorf("%s must be %q, %q or %q", source, NoGIL, TimedGIL, TicksGIL)
	}
	return nil
}

// jitWords leaves out "nobarriers", which makes wrong code for a test, and is not advertised.
const jitWords = "on off 1 0 eager chaos log ssa code perf"

func (s settings) readJIT() error {
	value, source := s.lookup("jit", "PYTHON_JIT", "on")
	for word := range strings.SplitSeq(value, ",") {
		if source != "" && word != "nobarriers" && !slices.Contains(strings.Fields(jitWords), word) {
			return fmt.Errorf("%s takes these words, separated by commas: %s", source, jitWords)
		}
		s.JIT = append(s.JIT, word)
	}
	return nil
}

func (s settings) readHashSeed() error {
	text := s.getenv("PYTHONHASHSEED")
	if text == "" || text == "random" || s.RandomHashSeed {
		return nil
	}
	seed, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return errors.New(`PYTHONHASHSEED must be "random" or an integer in range [0; 4294967295]`)
	}
	s.FixedHashSeed, s.HashSeed = true, uint32(seed)
	return nil
}

func (s settings) readIntMaxStrDigits() error {
	text, source := s.lookup("int_max_str_digits", "PYTHONINTMAXSTRDIGITS", "")
	if source == "" {
		return nil
	}
	limit, err := strconv.ParseInt(text, 10, 32)
	if err != nil || limit != 0 && limit < MinIntMaxStrDigits {
		return fmt.Errorf("%s: invalid limit; must be >= %d or 0 for unlimited", source, MinIntMaxStrDigits)
	}
	s.IntMaxStrDigits = int(limit)
	return nil
}

func (s settings) readCPUCount() error {
	text, source := s.lookup("cpu_count", "PYTHON_CPU_COUNT", "")
	if source == "" || text == "default" {
		return nil
	}
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 1 {
		return fmt.Errorf(`%s must be "default" or a number greater than 0`, source)
	}
	s.CPUCount = int(count)
	return nil
}

func (s settings) readImportTime() error {
	text, source := s.lookup("importtime", "PYTHONPROFILEIMPORTTIME", "1")
	level, err := strconv.Atoi(text)
	switch {
	case source == "":
	case err != nil:
		s.ImportTime = 1
	case level < 0 || level > 2:
		return fmt.Errorf("%s: values other than 1 and 2 are reserved for future use.", source) //nolint:revive,staticcheck // CPython's words
	default:
		s.ImportTime = level
	}
	return nil
}

func (s settings) readTracemalloc() error {
	text, source := s.lookup("tracemalloc", "PYTHONTRACEMALLOC", "1")
	frames, err := strconv.ParseInt(text, 10, 32)
	if s.TracemallocFrames = int(frames); source == "" || err == nil && frames >= 0 {
		return nil
	}
	return fmt.Errorf("%s: invalid number of frames", strings.Replace(source, "tracemalloc", "tracemalloc=NFRAME", 1))
}
