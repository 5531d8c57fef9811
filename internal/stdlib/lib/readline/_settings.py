"""What a program has asked of readline."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from readline._editor import Editor


class Settings:
    def __init__(self) -> None:
        self.editor: Editor | None = None
        self.bindings = {r"\t": "tab-insert"}
        self.auto_history = True
        self.delimiters = " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?"
        self.completed_span = 0, 0
        self.completion_type = 0
        self.completer: Callable[[str, int], str | None] | None = None
        self.display_matches: Callable[[str, Sequence[str], int], object] | None = None
        self.on_startup: Callable[[], object] | None = None
        self.before_input: Callable[[], object] | None = None


settings = Settings()
