"""f-strings, str.format and the % operator."""
from harness import N

name, count, price = "widget", 1234567, 1234.5678
row = {"name": name, "count": count}
long = "x" * N

f"{name}: {count}"
f"<{long}|{long}>"
f"{name!r} {price}"
f"{name:<12}|{count:>10}"
f"{count:08x}"
f"{count:,}"
f"{price:.2f}"
f"{price:12,.3f}"
f"{price:e} {price:g} {price:.1%}"
format(count, "d")
"{} has {}".format(name, count)
"{name:>10} {count:5d}".format(name=name, count=count)
"{name}={count}".format_map(row)
"%s has %d" % (name, count)
"%-10s %8.2f %04x" % (name, price, count)
"%(name)s=%(count)d" % row
b"%d:%s" % (count, b"abc")
str((name, count, price, None))
