"""rich's tables, Markdown, highlighting and tracebacks."""

import io

from rich.console import Console
from rich.markdown import Markdown
from rich.progress import track
from rich.syntax import Syntax
from rich.table import Table

console = Console(file=io.StringIO(), width=60, force_terminal=True, color_system="standard", no_color=False, record=True)
table = Table("name", "size")
table.add_row("日本", "[bold]12[/bold]")
console.print(table, Markdown("# Title\n* *one*\n* `two`"), Syntax("def f(): pass", "python"), {"key": [1, None]})
assert sum(track(range(5), console=console)) == 10
try:
    (lambda divisor: 1 / divisor)(0)
except ZeroDivisionError:
    console.print_exception(show_locals=True)

text = console.export_text()
for part in "│ 日本 │ 12   │", "• two", "def f(): pass", "{'key': [1, None]}", "divisor = 0", "ZeroDivisionError":
    assert part in text, (part, text)
assert "\x1b[1m12\x1b[0m" in console.file.getvalue()
print("ok")
