"""Shows that `num += 1` is four instructions, so a switch between them can lose an update."""
import dis

num = 0


def increment() -> None:
    global num
    num += 1


dis.dis(increment)
