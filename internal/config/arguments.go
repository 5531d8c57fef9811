package config

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// argumentReader walks the options at the front of a command line.
type argumentReader struct {
	*Config
	rest     []string
	versions int
}

func (c *Config) readArguments(args []string) error {
	r := argumentReader{Config: c, rest: args}
	if err := r.readOptions(); err != nil {
		return err
	}
	switch {
	case c.Action == PrintText:
	case r.versions == 1:
		c.Action = PrintVersion
	case r.versions > 1:
		c.Action = PrintBuild
	case c.Action != RunStdin:
		c.Argv = append(c.Argv, r.rest...)
	case len(r.rest) == 0:
		c.Argv = []string{""}
	case r.rest[0] == "-":
		c.Argv = r.rest
	default:
		c.Action, c.Target, c.Argv = RunFile, r.rest[0], r.rest
	}
	return nil
}

func (r *argumentReader) readOptions() (err error) {
	for err == nil && r.Action == RunStdin && len(r.rest) > 0 && len(r.rest[0]) > 1 && r.rest[0][0] == '-' {
		switch word := r.next(); {
		case word == "--":
			return nil
		case word[1] == '-':
			err = r.readLong(word)
		default:
			err = r.readShort(word[1:])
		}
	}
	return err
}

func (r *argumentReader) next() string {
	word := r.rest[0]
	r.rest = r.rest[1:]
	return word
}

// operand returns an option's argument: the text attached to it, or else the next word.
func (r *argumentReader) operand(option, attached string) (string, error) {
	if attached != "" {
		return attached, nil
	}
	if len(r.rest) == 0 {
		return "", UsageError("Argument expected for the " + option + " option")
	}
	return r.next(), nil
}

func (r *argumentReader) readLong(option string) (err error) {
	switch option {
	case "--help":
		r.print(r.optionsHelp())
	case "--help-env":
		r.print(environmentHelp)
	case "--help-xoptions":
		r.print(xOptionsHelp)
	case "--help-all":
		r.print(r.optionsHelp() + "\n" + environmentHelp + "\n" + xOptionsHelp)
	case "--version":
		r.versions++
	case "--check-hash-based-pycs":
		r.CheckHashBasedPycs, err = r.operand(option, "")
		if err == nil && !slices.Contains([]string{"default", "always", "never"}, r.CheckHashBasedPycs) {
			return UsageError(option + " must be one of 'default', 'always', or 'never'")
		}
	default:
		return UsageError("Unknown option: " + option)
	}
	return err
}

func (r *argumentReader) print(text string) { r.Action, r.Target = PrintText, text }

// readShort reads a run of one-letter options, such as the "uBc" of "-uBc".
func (r *argumentReader) readShort(letters string) error {
	for letters != "" && r.Action == RunStdin {
		letter, size := utf8.DecodeRuneInString(letters)
		option := "-" + letters[:size]
		letters = letters[size:]
		if strings.ContainsRune("cmWX", letter) {
			value, err := r.operand(option, letters)
			r.setValue(option, value)
			return err
		}
		if !r.setSwitch(letter) {
			return UsageError("Unknown option: " + option)
		}
	}
	return nil
}

func (r *argumentReader) setValue(option, value string) {
	switch option {
	case "-c":
		r.Action, r.Target, r.Argv = RunCommand, value, []string{option}
	case "-m":
		r.Action, r.Target, r.Argv = RunModule, value, []string{option}
	case "-W":
		r.WarnOptions = append(r.WarnOptions, value)
	case "-X":
		r.XOptions = append(r.XOptions, value)
	}
}

func (r *argumentReader) setSwitch(letter rune) (known bool) {
	switch letter {
	case 'b':
		r.BytesWarning++
	case 'B':
		r.DontWriteBytecode = true
	case 'd':
		r.Debug++
	case 'E':
		r.IgnoreEnvironment = true
	case 'h', '?':
		r.print(r.optionsHelp())
	case 'i':
		r.Inspect++
		r.Interactive++
	case 'I':
		r.Isolated, r.IgnoreEnvironment, r.SafePath, r.NoUserSite = true, true, true, true
	case 'O':
		r.Optimize++
	case 'P':
		r.SafePath = true
	case 'q':
		r.Quiet++
	case 'R':
		r.RandomHashSeed = true
	case 't': // CPython accepts it for old scripts' sake
	case 's':
		r.NoUserSite = true
	case 'S':
		r.NoSite = true
	case 'u':
		r.Unbuffered = true
	case 'v':
		r.Verbose++
	case 'V':
		r.versions++
	case 'x':
		r.SkipFirstLine = true
	default:
		return false
	}
	return true
}
