"""Collect and run a generated suite with pytest: rewritten assertions, fixtures, parameters and failures.

pytest has one thread, so the thread count is ignored.
"""
import contextlib
import io
import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest

MODULES = 12

MODULE = """
import pytest

@pytest.fixture
def stock():
    items = {{"bolt": {n}, "nut": 2}}
    yield items
    items.clear()

@pytest.mark.parametrize("count", range(20))
def test_adding(stock, count):
    stock["bolt"] += count
    assert stock == {{"bolt": {n} + count, "nut": 2}}

class TestRemoving:
    @pytest.mark.parametrize("name", ["screw", "rivet", "pin"])
    def test_unknown(self, stock, name):
        with pytest.raises(KeyError, match=name):
            del stock[name]

    def test_report(self, stock, capsys):
        print(sorted(stock))
        assert "bolt" in capsys.readouterr().out

    def test_total(self, stock):
        assert sum(stock.values()) % 4 != 0

    @pytest.mark.skip(reason="no supplier")
    def test_ordering(self):
        assert False
"""


class Tally(Counter[str]):
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self[f"{report.when} {report.outcome}"] += 1


os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
tally = Tally()
with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
    for n in range(MODULES):
        Path(folder, f"test_stock_{n}.py").write_text(MODULE.format(n=n))
    pytest.main([folder, "--rootdir", folder, "-p", "no:cacheprovider"], plugins=[tally])
print("pytest_suite", sorted(tally.items()))
