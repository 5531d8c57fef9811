"""The values of t-strings."""

from string.templatelib import Interpolation, Template

from support import raises

name, width = "world", 7
greeting = t"hello {name!r:>{width}}{width + 1}"
assert greeting.strings == ("hello ", "", "")
assert greeting.values == ("world", 8)
assert [repr(part) for part in greeting] == [
    "'hello '",
    "Interpolation('world', 'name', 'r', '>7')",
    "Interpolation(8, 'width + 1', None, '')",
]
assert (greeting + t"!" + t"{name}").strings == ("hello ", "", "!", "")
assert repr(Template("a", "b", Interpolation(1))) == (
    "Template(strings=('ab', ''), interpolations=(Interpolation(1, '', None, ''),))"
)
match greeting.interpolations[0]:
    case Interpolation(value, expression, conversion, spec):
        print(value, expression, conversion, spec)

with raises(TypeError, 'can only concatenate string.templatelib.Template (not "str") to string.templatelib.Template'):
    greeting + "!"
with raises(TypeError, "Template.__new__ *args need to be of type 'str' or 'Interpolation', got int"):
    Template(1)
with raises(ValueError, "Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'"):
    Interpolation(1, "", "x")
