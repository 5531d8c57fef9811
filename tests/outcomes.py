"""Prints what expressions give, so that the harness compares them with the oracle's."""

import warnings


def returning(**results):
    """Makes an object whose methods of the given names return the given results."""
    methods = {name: lambda self, *args, result=result: result for name, result in results.items()}
    return type("K", (), methods)()


def outcome(function, *args):
    """Describes the result of a call, or its exception. Warnings count as exceptions."""
    with warnings.catch_warnings(action="error"):
        try:
            return repr(function(*args))
        except Exception as error:
            return f"{type(error).__name__}: {error}"


def show(expressions, **names):
    """Prints the outcome of each line."""
    for expression in expressions.strip().splitlines():
        print(expression, "->", outcome(eval, expression, {"returning": returning, **names}))
