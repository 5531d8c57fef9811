"""The built-in ElementTree agrees with the library's Python version."""

import copy
import io
import pickle
import random
import xml.etree.ElementTree as ET

import _elementtree
from support import in_parallel, raises

assert ET.Element is _elementtree.Element
DOCUMENT = """<!DOCTYPE a SYSTEM "a.dtd"><a xmlns:n="urn:n" k="v">one<!--c-->two<b n:x="1">&amp;é<?p q?></b>tail<n:c/><b>z</b></a>"""

root = ET.fromstring(DOCUMENT)
print(ET.tostring(root), [e.tag for e in root.iter()], list(root.itertext()), root[0].items(), root.keys())
assert root.findall("b") == list(root.iter("b")) == root.findall("./b") == root[::2]
assert root.find("{urn:n}c") is root.find("m:c", {"m": "urn:n"}) is root.find("{*}c") is root[-2]
assert (root.findtext("b"), root.findtext("{urn:n}c"), root.findtext("no", 7)) == ("&é", "", 7)

keeping = ET.XMLParser(target=ET.TreeBuilder(insert_comments=True, insert_pis=True))
kept = ET.fromstring(DOCUMENT, keeping)
print(ET.tostring(kept), list(kept.itertext()))
events = ["start", "end", "start-ns", "end-ns", "comment", "pi"]
print([(event, getattr(item, "text", item)) for event, item in list(ET.iterparse(io.StringIO(DOCUMENT), events))])


class Recorder:
    def __getattr__(self, name):
        return lambda *args: None if name == "data" else print(name, args)


ET.fromstring(DOCUMENT, ET.XMLParser(target=Recorder()))

for clone in copy.deepcopy(root), pickle.loads(pickle.dumps(root)):
    assert ET.tostring(clone) == ET.tostring(root) and clone[0] is not root[0] and clone.attrib is not root.attrib
assert copy.copy(root)[0] is root[0]

for bad in "<a><b></a>", "<a>&x;</a>", '<!DOCTYPE a SYSTEM "a"><a>&x;</a>', "":
    try:
        ET.fromstring(bad)
    except ET.ParseError as error:
        print(error, error.code, error.position)
parser = ET.XMLParser()
parser.entity["x"] = "expanded"
assert ET.fromstring('<!DOCTYPE a SYSTEM "a"><a>&x;</a>', parser).text == "expanded"

with raises(TypeError):
    root.append("text")
with raises(TypeError):
    root[:] = [1]
with raises(IndexError, "child index out of range"):
    root[3]
with raises(AttributeError):
    del root.tag

# Children behave as a list does.
rng = random.Random(5)
parent, model = ET.Element("p"), []
for _ in range(500):
    child, i, j = ET.Element("c"), rng.randrange(-6, 7), rng.randrange(-6, 7)
    action = rng.choice([
        lambda s: s.append(child), lambda s: s.insert(i, child), lambda s: s.extend([child]),
        lambda s: s.__setitem__(slice(abs(i), abs(i) + abs(j)), [child]), lambda s: s.__delitem__(slice(i, None, abs(j) + 2)),
        lambda s: len(s) and s.remove(s[i % len(s)]),
    ])  # fmt: skip
    action(parent), action(model)
    assert list(parent) == model

options = {"attrib": {"a": "1"}, "b": "2"}
assert ET.Element("e", **options).attrib == {"a": "1", "b": "2"} and options == {"attrib": {"a": "1"}, "b": "2"}
options = {"b": "2"}
assert ET.SubElement(parent, "e", **options).attrib is not options

deep = leaf = ET.Element("deep")
for _ in range(50_000):
    leaf = ET.SubElement(leaf, "deep")
assert sum(1 for _ in deep.iter()) == 50_001

shared = ET.Element("shared")
in_parallel(*[lambda: [ET.SubElement(shared, "c", n="1") for _ in range(300)]] * 4)
assert len(shared.findall("c")) == 1200
