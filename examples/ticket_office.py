"""Four clerks sell 20 seats. docs/diagnostics.md finds the bug that sells one twice."""

import threading
import time

free = list(range(20))
sold: list[int] = []
till = threading.Lock()


def clerk() -> None:
    while free:
        seat = free[0]
        with till:
            time.sleep(0.005)  # takes the payment
            sold.append(seat)
            if seat in free:
                free.remove(seat)


clerks = [threading.Thread(target=clerk, name=f"clerk {number}") for number in range(4)]
for thread in clerks:
    thread.start()
for thread in clerks:
    thread.join()
assert len(sold) == 20, f"sold {len(sold)} tickets for 20 seats"
