package config

// Usage returns the one-line summary of the command line.
func Usage(program string) string {
	return "usage: " + program + " [option] ... [-c cmd | -m mod | file | -] [arg] ...\n"
}

func (c *Config) optionsHelp() string {
	return Usage(c.OrigArgv[0]) + `
What to run (the words after it go to sys.argv):
  file     a script, or a folder or zip file that holds __main__.py
  -c cmd   the program in cmd
  -m mod   the module mod, as a script
  -        the program on standard input, or a prompt on a terminal (default)

Options, with the variable that does the same:
  -b       warn when bytes are compared with or turned into str; -bb raises
  -B       write no .pyc files (PYTHONDONTWRITEBYTECODE)
  -E       ignore the PYTHON* variables
  -h       print this text (also -? and --help)
  -i       open a prompt once the program ends (PYTHONINSPECT)
  -I       isolate the program from the user's settings: -E, -P and -s together
  -O       drop assert statements; -OO drops docstrings too (PYTHONOPTIMIZE)
  -P       keep the script's folder out of sys.path (PYTHONSAFEPATH)
  -q       open the prompt without a banner
  -R       seed hashes at random, even if PYTHONHASHSEED is set
  -s       leave out the user's site-packages (PYTHONNOUSERSITE)
  -S       don't import the site module
  -u       don't buffer standard output and standard error (PYTHONUNBUFFERED)
  -v       report each import (PYTHONVERBOSE)
  -V       print the Python version (also --version); -VV adds the build
  -W arg   add the warning filter action:message:category:module:lineno
           (PYTHONWARNINGS)
  -x       skip the script's first line
  -X opt   set one of the options that --help-xoptions lists
  --check-hash-based-pycs default|always|never
           when to compare a hash-based .pyc file with its source
  --help-env, --help-xoptions, --help-all
           describe the variables, the -X options, or everything
`
}

const environmentHelp = `Variables, beside those that stand for an option:
  PYTHONBREAKPOINT   the function that breakpoint() calls, or 0 for none
  PYTHONHASHSEED     "random", or a seed from 0 to 4294967295 for str and bytes hashes
  PYTHONIOENCODING   encoding[:errors] of the standard streams
  PYTHONPATH         folders to search for modules first, separated by ':'
  PYTHONSTARTUP      a file to run before the first prompt
  PYTHONUSERBASE     the folder above the user's site-packages
  GORGON_CPUPROFILE  a file to receive a Go CPU profile of the run
  GORGON_MEMPROFILE  a file to receive a Go profile of its allocations
`

const xOptionsHelp = `-X options, with the variable that does the same:
  context_aware_warnings=0|1  keep catch_warnings' filters in a context variable
                              (PYTHON_CONTEXT_AWARE_WARNINGS)
  cpu_count=N|default         what os.cpu_count() reports (PYTHON_CPU_COUNT)
  deadlock                    report threads that wait for each other for ever,
                              and exit with status 67
  dev                         development mode: show all warnings (PYTHONDEVMODE)
  faulthandler                enable the faulthandler module (PYTHONFAULTHANDLER)
  gil=0|1|ticks               no GIL (default), the GIL of Python 3, or that of
                              Python 2 (PYTHON_GIL)
  importtime[=2]              report how long each import takes; 2 adds modules
                              that are loaded already (PYTHONPROFILEIMPORTTIME)
  int_max_str_digits=N        the most digits that int and str convert; 0 lifts
                              the limit (PYTHONINTMAXSTRDIGITS)
  jit=on|off                  compile hot code to machine code, as by default, or
                              only interpret (PYTHON_JIT)
  no_debug_ranges             give no columns in tracebacks and code objects
                              (PYTHONNODEBUGRANGES)
  pycache_prefix=PATH         keep .pyc files under PATH (PYTHONPYCACHEPREFIX)
  race[=all]                  report lost updates and check-then-act, or all
                              unordered accesses, and exit with status 66
  schedule=SEED               run one thread at a time, in an order that the
                              number SEED fixes, and in virtual time
  thread_inherit_context=0|1  start each thread with a copy of its creator's context
                              (PYTHON_THREAD_INHERIT_CONTEXT)
  timeline=FILE               record what each thread does, in an .html page or
                              a .json trace
  tracemalloc[=N]             start the tracemalloc module (PYTHONTRACEMALLOC)
  utf8[=0|1]                  UTF-8 mode (PYTHONUTF8)
  warn_default_encoding       warn when a text file is opened with no encoding
                              (PYTHONWARNDEFAULTENCODING)
`
