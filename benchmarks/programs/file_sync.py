"""Compare two versions of a folder: text files, difflib, hashlib, pickle, csv."""
import csv
import difflib
import hashlib
import pickle
import random
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FILES = 50
LINES = 600


def write_versions(old: Path, new: Path, rng: random.Random) -> None:
    with old.open("w", encoding="utf-8") as before, new.open("w", encoding="utf-8") as after:
        for number in range(LINES):
            line = "%s%s_%d = compute(%r, %.2f)" % (
                "    " * (number % 3), rng.choice(["total", "gr\u00f6\u00dfe", "index"]), number, "x", rng.random())
            print(line, file=before)
            roll = rng.random()
            if roll > 0.02:
                after.write(line.replace("compute", "estimate") if roll < 0.04 else line)
                after.write("\n")


def fingerprints(path: Path) -> list[str]:
    digests = []
    with path.open("rb") as file:
        while block := file.read(512):
            digests.append(hashlib.sha1(block).hexdigest()[:12])
    return digests


def significant_lines(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as file:
        return [line.strip() for line in file if not line.isspace()]


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for number in range(FILES):
            write_versions(root / f"module{number}.old", root / f"module{number}.new", rng)
        manifest = {path.name: fingerprints(path) for path in sorted(root.iterdir())}
        (root / "manifest").write_bytes(pickle.dumps(manifest))
        manifest = pickle.loads((root / "manifest").read_bytes())
        with open(root / "report.csv", "w", newline="", encoding="utf-8") as file:
            report = csv.writer(file)
            for old in sorted(root.glob("*.old")):
                new = old.with_suffix(".new")
                report.writerow([old.stem, len(set(manifest[old.name]) & set(manifest[new.name]))])
                changes = difflib.unified_diff(significant_lines(old), significant_lines(new), lineterm="", n=1)
                report.writerows((old.stem, change[0], change[1:]) for change in changes)
        return zlib.crc32((root / "report.csv").read_bytes())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("file_sync", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
