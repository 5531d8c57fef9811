"""coverage.py measures lines and branches under pytest, with each core that is written in Python."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

SOURCE = """\
import threading

def signs(numbers):
    for n in numbers:
        if n < 0:
            yield "-"
        else:
            yield "+"

def test_signs():
    found = []
    thread = threading.Thread(target=lambda: found.extend(signs(range(5000))))
    thread.start()
    thread.join()
    assert len(found) == 5000
"""

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    pathlib.Path("test_signs.py").write_text(SOURCE)
    for core in "pytrace", "sysmon":
        os.environ["COVERAGE_CORE"] = core
        for arguments in ["run", "--branch", "--source=.", "-m", "pytest", "-q"], ["json"], ["html"]:
            subprocess.run([sys.executable, "-m", "coverage", *arguments], check=True, stdout=subprocess.DEVNULL)
        result = json.loads(pathlib.Path("coverage.json").read_text())["files"]["test_signs.py"]
        assert (result["missing_lines"], result["missing_branches"]) == ([6], [[5, 6]]), (core, result)
print("ok")
