import xmlrpc.client
from xml.dom import minidom
from xml.etree import ElementTree
from xml.parsers import expat

DOCUMENT = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE shelf [
<!ENTITY owner "<name>Zoé &amp; co</name>">
<!NOTATION picture PUBLIC "  a   picture ">
<!ELEMENT shelf (name, (book | box)*)>
<!ATTLIST book state (new|used) "new" tags NMTOKENS #IMPLIED>
]>
<shelf xmlns="urn:shelf" xmlns:p="urn:price">&owner;<!-- two -->\r
<book p:cost="1&#x30;\t2" tags=" a  b "/><?sort by-cost?><![CDATA[<é>]]></shelf>"""

BROKEN = [
    "", "text", "<a>", "<a></b>", "<a/><b/>", "<a b='1' b='2'/>", "<a b=1/>", "<a>&b;</a>", "<a>&#0;</a>", "<a>]]></a>",
    "<a><![CDATA[", "<a", "<p:a/>", "\n<?xml version='1.0'?><a/>", "<a>\n\0</a>", "<a><!-- -- --></a>",
    "<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", "<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</a>",
]  # fmt: skip


def events(data, size):
    parser, seen = expat.ParserCreate(namespace_separator=" "), []
    for name in dir(parser):
        if name.endswith("Handler") and not name.startswith(("Default", "CharacterData")):
            setattr(parser, name, lambda *args, name=name: seen.append((name, args)))
    for start in range(0, len(data), size):
        parser.Parse(data[start : start + size])
    parser.Parse(b"", True)
    return seen


for encoding in "utf-8", "utf-16", "cp1252":
    data = DOCUMENT.format(encoding).encode(encoding)
    print(events(data, len(data)))
    assert events(data, 1) == events(data, len(data))
    print(ElementTree.tostring(ElementTree.fromstring(data)), minidom.parseString(data).toxml())
for text in BROKEN:
    try:
        events(text.encode(), 100)
    except expat.ExpatError as error:
        print(repr(text), error, error.code)
assert xmlrpc.client.loads(xmlrpc.client.dumps((1, "é", [2.5]), "f")) == ((1, "é", [2.5]), "f")
