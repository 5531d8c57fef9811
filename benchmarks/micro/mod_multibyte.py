"""The codecs for Chinese, Japanese and Korean."""
from harness import N

text = "".join(f"{i}: 東京都の天気は晴れ、最高気温は{i % 35}度です。\n" for i in range(N))
as_sjis, as_gb, as_iso = text.encode("cp932"), text.encode("gb18030"), text.encode("iso2022_jp")

text.encode("cp932")
as_sjis.decode("cp932")
text.encode("gb18030")
as_gb.decode("gb18030")
text.encode("iso2022_jp")
as_iso.decode("iso2022_jp")
