import grp
import locale
import pwd
import resource

from support import raises

root = pwd.getpwuid(0)
assert pwd.getpwnam(root.pw_name) == root and root in pwd.getpwall()
with raises(OverflowError):
    grp.getgrgid(2**40)
assert grp.getgrnam(grp.getgrgid(0).gr_name).gr_gid == 0
with raises(KeyError):
    pwd.getpwnam("no such user")

assert locale.setlocale(locale.LC_ALL, "C") == "C"
print(sorted(locale.localeconv().items()), locale.nl_langinfo(locale.ABMON_12), locale.nl_langinfo(locale.D_T_FMT))
with raises(locale.Error, "unsupported locale setting"):
    locale.setlocale(locale.LC_ALL, "no such locale")

assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 0
with raises(ValueError, "current limit exceeds maximum limit"):
    resource.setrlimit(resource.RLIMIT_NOFILE, (20, 10))
