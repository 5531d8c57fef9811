"""_colorize runs on first use, which must look as if it had run when it was imported."""
import _colorize
import threading
import traceback

_colorize.COLORIZE = False
start, themes = threading.Barrier(4), []


def ask():
    start.wait()
    themes.append(_colorize.get_theme(force_no_color=True))


threads = [threading.Thread(target=ask) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(len(themes), all(theme is _colorize.theme_no_color for theme in themes), _colorize.COLORIZE)
print("ANSIColors" in dir(_colorize), "__getattr__" in vars(_colorize), hasattr(_colorize, "absent"))
print(traceback.format_exception_only(ValueError("bad")))
