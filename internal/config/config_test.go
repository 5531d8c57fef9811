package config

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func parse(line string, env map[string]string) (*Config, error) {
	return Parse(strings.Fields("gorgon "+line), func(name string) string { return env[name] })
}

func TestProgramAndItsArguments(t *testing.T) {
	for _, c := range []struct {
		line   string
		action Action
		target string
		argv   []string
	}{
		{"", RunStdin, "", []string{""}},
		{"-u - -x", RunStdin, "", []string{"-", "-x"}},
		{"-B a.py -c b", RunFile, "a.py", []string{"a.py", "-c", "b"}},
		{"-- -a.py", RunFile, "-a.py", []string{"-a.py"}},
		{"-uBc pass -V", RunCommand, "pass", []string{"-c", "-V"}},
		{"-Wall -mjson x", RunModule, "json", []string{"-m", "x"}},
		{"-V a.py", PrintVersion, "", nil},
		{"-V --version", PrintBuild, "", nil},
		{"--help-env -z", PrintText, environmentHelp, nil},
	} {
		got, err := parse(c.line, nil)
		if err != nil || got.Action != c.action || got.Target != c.target || !slices.Equal(got.Argv, c.argv) {
			t.Errorf("%q: got %+v, error %v", c.line, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct {
		line, message string
		usage         bool
	}{
		{"-uz", "Unknown option: -z", true},
		{"--nope", "Unknown option: --nope", true},
		{"-B -c", "Argument expected for the -c option", true},
		{"--check-hash-based-pycs x", "must be one of", true},
		{"-X utf8=2", `-X utf8 must be "0" or "1"`, false},
		{"-X int_max_str_digits=639", "invalid limit", false},
		{"-X cpu_count=0", "greater than 0", false},
		{"-X gil=2", `"0", "1" or "ticks"`, false},
	} {
		_, err := parse(c.line, nil)
		_, usage := errors.AsType[UsageError](err)
		if err == nil || !strings.Contains(err.Error(), c.message) || usage != c.usage {
			t.Errorf("%q: got error %#v", c.line, err)
		}
	}
}

func TestVariablesCombineWithOptions(t *testing.T) {
	env := map[string]string{"PYTHONWARNINGS": "a,,b", "PYTHONOPTIMIZE": "x", "PYTHONUNBUFFERED": "0", "PYTHONINTMAXSTRDIGITS": "700"}
	c, err := parse("-bb -Xdev -Wa -Wz -X int_max_str_digits=0", env)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"default", "a", "b", "z", "error::BytesWarning"}; !slices.Equal(c.WarnOptions, want) {
		t.Errorf("warning options %q, want %q", c.WarnOptions, want)
	}
	if c.Optimize != 1 || c.Unbuffered || c.IntMaxStrDigits != 0 {
		t.Errorf("got %+v", c)
	}
	if c, _ := parse("-I", env); c.Optimize != 0 || c.WarnOptions != nil || c.IntMaxStrDigits != DefaultIntMaxStrDigits {
		t.Errorf("-I read the environment: %+v", c)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-uBc pass x")
	f.Add("-X utf8=1 -- - \xff")
	f.Fuzz(func(t *testing.T, line string) {
		if c, err := parse(line, nil); err == nil && c.Action < PrintText && len(c.Argv) == 0 {
			t.Error("a program would run with an empty sys.argv")
		}
	})
}
