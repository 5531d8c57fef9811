"""Templates that reach state by a second way, or leave a block by an unusual one, behind the back of machine code."""

FORMS = {
    "int": """globals()["shared"]; sys._getframe().f_lineno; sys._getframe().f_locals["a"]; caller_line(); caller_local(); bump_shared(); len(vars(kept))
        tally.__closure__[0].cell_contents; view[{int} & 3]; eval("a + b"); tuned(); tuned({int}); tuned.__defaults__[0]; LIMIT; settings.level; early({int})
        (n := {int}) + n; Slotted(a).twice; Lazy().value; Fallback().anything; Level({int} % 3 + 1) + 1; int(Flags(a & 3) | Flags.ONE); Word(a) + {int}""",
    "num": """vars(kept)["x"]; getattr(kept, "__dict__")["y"]; kept.x + rewrite(kept, {num}) + kept.x; items[0] + rewrite_first(items) + items[0]; kept.scale
        shared + bump_shared() + shared; partial(gather, {num})(last=2); getattr({obj}, "y", 1); attrgetter("x")({obj}); Real({num} % 9) * 2; type(kept).scale""",
    "str": """type(sys.exception()).__name__; handled(); Name({str}) + "k"; Name({str}).upper(); f"{{Name(s)}}{{Level.LOW}}"[:9]; kept.pick.__name__""",
    "test": """sys.exception() is None; "z" in vars(kept); hasattr(kept, "z"); "w" in locals(); Name({str}) in table; Word({int} % 9) in seen; callable({any})""",
    "any": """caught(lambda: {any}); caught(lambda: 1 // ({int} % 3)); interrupt(steps({int}, 2)); interrupt(relay({int}, 1)); copy(kept); vars(Box({any}, 1))
        replace(Frozen(1), y={any}); Pair({any}, 2)._replace(y=a); Word({int}); Name({str}); {obj}.__class__(1, {any})""",
}

STATEMENTS = """vars(kept)["x"] = {num} % 99; kept.__dict__ = {{"x": a % 9, "y": 1}}; setattr(kept, "xy"[a & 1], {num} % 99); vars(kept).update(z=a); vars(kept).pop("z", 0)
    globals()["shared"] = {int} % 50; globals()["LIMIT"] = a % 4; settings.level = {int} % 9; view[{int} & 3] = {int} & 255; tuned.__defaults__ = ({int} % 9,)
    tuned.__code__ = (lambda n=0: n + 1).__code__ if {test} else (lambda n=0: -n).__code__; tally.__closure__[0].cell_contents = {int} % 9; kept.scale = a % 3
    Box.pick = Vec.pick if {test} else lambda self, flag: 1; Bare.x = property(lambda self: 2) if {test} else 3; sys._getframe().f_locals["c"] = {int} % 99
    set_caller_local({int} % 99); globals()["abs"] = math.fabs if a % 5 == 1 else operator.abs; Vec.__bool__ = lambda self: bool(shared & 1)
    Crate.twice = staticmethod(abs); vars(kept).pop("scale", 0); w = [{any}]\nif {test}: del w\nw = w"""

BLOCKS = [
    "with suppress(ArithmeticError, NameError):\n...\n q = 1 / ({int} % 3)",
    "for c in range(3):\n try:\n  if {test}: continue\n  if {test}: break\n finally:\n  log.append(c)\nelse:\n...",
    "try:\n checked({int})\nexcept ValueError:\n...\nelse:\n...\nfinally:\n log.append(handled())",
    "try:\n try:\n  checked({int})\n except ValueError:\n  checked({int})\nexcept ValueError as error:\n log.append(repr(error.__context__))",
    "with noting({any}) as w:\n...",
    "for c in pile:\n if len(pile) < 7 and {test}: pile.append(1)\n elif {test}: del pile[:1]",
    "try:\n if {test}: raise ExceptionGroup('', [KeyError(a), ValueError(b)])\nexcept* KeyError:\n log.append(13)\nexcept* ValueError:\n log.append(14)",
]
