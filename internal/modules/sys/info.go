package sys

import (
	"fmt"
	"math"
	"math/bits"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/stdlib"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

func record(name, fields, hidden string) *structseq.Type {
	return structseq.New(structseq.Spec{Name: "sys." + name, Fields: fields, Hidden: hidden, Sealed: true})
}

var (
	flagsType = record("flags", `debug inspect interactive optimize dont_write_bytecode no_user_site no_site
		ignore_environment verbose bytes_warning quiet hash_randomization isolated dev_mode utf8_mode
		warn_default_encoding safe_path int_max_str_digits`, "gil thread_inherit_context context_aware_warnings")
	versionType    = record("version_info", "major minor micro releaselevel serial", "")
	floatInfoType  = record("float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds", "")
	intInfoType    = record("int_info", "bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold", "")
	hashInfoType   = record("hash_info", "width modulus inf nan imag algorithm hash_bits seed_bits cutoff", "")
	threadInfoType = record("thread_info", "name lock version", "")
)

func oneIf(b bool) object.Value {
	if b {
		return object.Int(1)
	}
	return object.Int(0)
}

func flags(t *object.Thread, c *config.Config) object.Value {
	n, gil := object.Int, object.None
	if c.GILIsChosen || c.GIL != config.NoGIL {
		gil = oneIf(c.GIL != config.NoGIL)
	}
	return flagsType.Make(t, oneIf(c.Debug > 0), oneIf(c.Inspect > 0), oneIf(c.Interactive > 0), n(c.Optimize),
		oneIf(c.DontWriteBytecode), oneIf(c.NoUserSite), oneIf(c.NoSite), oneIf(c.IgnoreEnvironment),
		n(c.Verbose), n(c.BytesWarning), oneIf(c.Quiet > 0), oneIf(!c.FixedHashSeed || c.HashSeed != 0), oneIf(c.Isolated),
		object.Bool(c.DevMode), oneIf(c.UTF8Mode), oneIf(c.WarnDefaultEncoding), object.Bool(c.SafePath), n(c.IntMaxStrDigits),
		gil, oneIf(c.ThreadInheritContext), oneIf(c.ContextAwareWarnings))
}

func decodedList(t *object.Thread, names []string) *object.List {
	list := object.NewListSized(t, len(names))
	for _, name := range names {
		list.Append(t, oscall.FSDecode(name).Value())
	}
	return list
}

// addSettings adds what follows from the command line and the environment.
func addSettings(t *object.Thread, m *object.Module) {
	c := t.Runtime.Config
	for name, path := range map[string]string{
		"executable": c.Executable, "_base_executable": c.Binary, "_stdlib_dir": c.LibraryDir,
		"prefix": c.Prefix, "exec_prefix": c.Prefix, "base_prefix": c.BasePrefix, "base_exec_prefix": c.BasePrefix,
	} {
		m.Set(t, name, oscall.FSDecode(path).Value())
	}
	pycachePrefix, cpuCount := object.None, -1
	if c.PycachePrefix != "" {
		pycachePrefix = oscall.FSDecode(c.PycachePrefix).Value()
	}
	if c.CPUCount > 0 {
		cpuCount = c.CPUCount
	}
	m.Add(t,
		bind.Const("argv", decodedList(t, c.Argv)),
		bind.Const("orig_argv", decodedList(t, c.OrigArgv)),
		bind.Const("flags", flags(t, c)),
		bind.Const("warnoptions", decodedList(t, c.WarnOptions)),
		bind.Const("_xoptions", xOptions(t, c)),
		bind.Const("dont_write_bytecode", c.DontWriteBytecode),
		bind.Const("pycache_prefix", pycachePrefix),
		bind.Const("modules", t.Runtime.Modules),
		bind.Const("path", decodedList(t, searchPath(t))),
		bind.Const("meta_path", object.NewList(t)),
		bind.Const("path_hooks", object.NewList(t)),
		bind.Const("path_importer_cache", object.NewSharedDict()),
		fact("_get_cpu_count_config()", object.Int(cpuCount)),
	)
}

func searchPath(t *object.Thread) (path []string) {
	for _, entry := range t.Runtime.Config.Path {
		if cwd, err := t.Runtime.Host.Getwd(); err == nil && !filepath.IsAbs(entry) {
			entry = filepath.Join(cwd, entry)
		}
		path = append(path, entry)
	}
	return append(path, t.Runtime.Config.LibraryDir)
}

func xOptions(t *object.Thread, c *config.Config) *object.Dict {
	options := object.NewDict(t)
	for _, option := range c.XOptions {
		value := object.True
		name, text, hasValue := strings.Cut(option, "=")
		if hasValue {
			value = oscall.FSDecode(text).Value()
		}
		options.SetStr(t, oscall.FSDecode(name), value)
	}
	return options
}

func version(t *object.Thread, major, minor, micro int) (info, hex object.Value) {
	const final = 0xf0
	n := object.Int
	return versionType.Make(t, n(major), n(minor), n(micro), str("final"), n(0)), n(major<<24 | minor<<16 | micro<<8 | final)
}

func addVersion(t *object.Thread, m *object.Module) {
	implementation := object.NewNamespace(t)
	set := func(name string, v object.Value) { object.SetOwnAttr(t, implementation, object.Intern(name), v) }
	info, hex := version(t, config.Major, config.Minor, config.Micro)
	set("name", str("gorgon"))
	set("cache_tag", str(fmt.Sprintf("gorgon%d_%d_%d-%d%d", config.Major, config.Minor, config.Micro, stdlib.Major, stdlib.Minor)))
	set("version", info)
	set("hexversion", hex)
	set("supports_isolated_interpreters", object.Bool(!t.Runtime.Embedded))

	info, hex = version(t, stdlib.Major, stdlib.Minor, stdlib.Micro)
	m.Add(t,
		bind.Const("implementation", implementation),
		bind.Const("version", config.Build()),
		bind.Const("version_info", info),
		bind.Const("hexversion", hex),
		bind.Const("platform", runtime.GOOS),
		bind.Const("abiflags", "t"),
		bind.Const("platlibdir", "lib"),
		bind.Const("_framework", ""),
		bind.Const("_home", object.None),
		bind.Const("copyright", "The standard library is copyright (c) 2001 Python Software Foundation.\nAll Rights Reserved."),
	)
}

func addLimits(t *object.Thread, m *object.Module) {
	n, f := object.Int, object.Float
	m.Add(t,
		bind.Const("maxsize", math.MaxInt),
		bind.Const("maxunicode", unicode.MaxRune),
		bind.Const("byteorder", "little"),
		bind.Const("float_repr_style", "short"),
		bind.Const("float_info", floatInfoType.Make(t,
			f(math.MaxFloat64), n(1024), n(308), f(0x1p-1022), n(-1021), n(-307), n(15), n(53), f(0x1p-52), n(2), n(1))),
		// Programs size their edge cases by these, so they are CPython's and not math/big's.
		bind.Const("int_info", intInfoType.Make(t, n(30), n(4), n(config.DefaultIntMaxStrDigits), n(config.MinIntMaxStrDigits))),
		bind.Const("hash_info", hashInfoType.Make(t,
			n(bits.UintSize), n(1<<61-1), n(314159), n(0), n(1000003), str("foldmul"), n(64), n(128), n(0))),
		bind.Const("thread_info", threadInfoType.Make(t, str("goroutine"), object.None, str(runtime.Version()))),
	)
}
