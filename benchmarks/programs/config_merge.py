"""Load, merge and check layered settings: tomllib, configparser, json, copy, match, pathlib."""
import configparser
import copy
import json
import random
import string
import sys
import tomllib
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath
from typing import Any

DEPLOYMENTS = 55

type Tree = dict[str, Any]

SERVICE = string.Template("""
[services.$name]
image = "registry.example/$name:1.$minor"   # pinned
replicas = $replicas
ports = [80, $port]
limits = { cpu = 0.$minor, memory = "${replicas}Gi" }
volume = "/srv/$name/../data/$name.db"
""")
SCHEMA = {"image": str, "replicas": range(1, 9), "ports": [int], "limits": {"cpu": float, "memory": str}}


def merge(base: Tree, layer: Tree) -> Tree:
    merged = copy.deepcopy(base)
    for key, value in layer.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if both else value
    return merged


def problems(value: Any, schema: object, path: tuple[str, ...]) -> Iterator[str]:
    match schema:
        case dict():
            for key, inner in schema.items():
                yield from problems(value[key], inner, (*path, key))
        case [inner]:
            for position, item in enumerate(value):
                yield from problems(item, inner, (*path, str(position)))
        case range() if value not in schema:
            yield f"{'.'.join(path)}: {value!r} is not in {schema}"
        case type() if not isinstance(value, schema):
            yield f"{'.'.join(path)}: expected {schema.__name__}, got {type(value).__name__}"


def scalar(text: str) -> object:
    try:
        return int(text)
    except ValueError:
        return text


def deploy(rng: random.Random) -> str:
    names = [f"svc{n}" for n in rng.sample(range(100), 12)]
    base = tomllib.loads("".join(
        SERVICE.substitute(name=name, minor=rng.randrange(1, 9), replicas=rng.randrange(10), port=rng.randrange(9000))
        for name in names))
    overrides = configparser.ConfigParser()
    overrides.read_string("\n".join(
        f"[{name}]\nreplicas = {rng.choice(['2', '12', 'many'])}\nowner: ops\nalert = %(owner)s-pager" for name in names[:6]))
    layer = {name: {key: scalar(text) for key, text in overrides[name].items()} for name in overrides.sections()}
    settings = merge(base, {"services": layer})
    for name, service in settings["services"].items():
        volume = PurePosixPath(service["volume"])
        service["backup"] = str(volume.parent / "backup" / volume.with_suffix(".bak").name)
        service["problems"] = list(problems(service, SCHEMA, (name,)))
    return json.dumps(json.loads(json.dumps(settings)), indent=2, sort_keys=True)


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    return zlib.crc32("".join(deploy(rng) for _ in range(DEPLOYMENTS)).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("config_merge", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
