"""Three clerks sell five seats. docs/diagnostics.md finds the bug that can sell a sixth."""

import threading

seats_left = 5
tickets: list[str] = []
till = threading.Lock()


def sell(clerk: str) -> None:
    global seats_left
    while seats_left > 0:
        with till:
            seats_left -= 1
            tickets.append(clerk)


clerks = [threading.Thread(target=sell, args=[name], name=name) for name in ("north", "south", "web")]
for thread in clerks:
    thread.start()
for thread in clerks:
    thread.join()
assert len(tickets) == 5, f"sold {len(tickets)} tickets"
