"""XML."""
import pyexpat
from xml.etree import ElementTree

from harness import N

document = "<all>" + "".join(f'<item id="{i}" kind="a">text &amp; more {i}</item>\n' for i in range(N)) + "</all>"
tree = ElementTree.fromstring(document)


def events() -> list[str]:
    seen: list[str] = []
    parser = pyexpat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: seen.append(name)
    parser.CharacterDataHandler = seen.append
    parser.Parse(document, True)
    return seen


events()
pyexpat.ParserCreate().Parse(document, True)
len(ElementTree.fromstring(document))
[item.get("id") for item in tree.iter("item")]
ElementTree.tostring(tree)
