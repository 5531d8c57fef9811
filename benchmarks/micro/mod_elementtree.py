"""XML trees."""
import copy
import xml.etree.ElementTree as ET

from harness import N

text = "<all>" + "".join(f'<item id="{i}" kind="k"><name>item {i}</name><price>{i}.5</price></item>\n' for i in range(N)) + "</all>"
root = ET.fromstring(text)

len(ET.fromstring(text))
ET.tostring(root)
[item.findtext("name") for item in root]
[item.get("id") for item in root.iter("item")]
len(root.findall("item/price"))
"".join(root.itertext())
len(copy.deepcopy(root))
[ET.SubElement(ET.Element("a"), "b", c="d").tag for _ in range(N)]
