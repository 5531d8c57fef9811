# gorgon only
"""A thread that finds Template's pattern missing just before another supplies it gets that pattern."""

import string

uncompiled = vars(string.Template)["pattern"]
template = string.Template("$word")
assert template.substitute(word="first") == "first"
assert uncompiled.__get__(template, string.Template) is string.Template.pattern
