"""A class's namespace is copied often, and then written while other threads change classes of their own."""
import threading


class Shared:
    count = 0


def copy_and_write():
    for i in range(300):
        for _ in range(200):
            Shared.__dict__.copy()
        Shared.latest = i
        Shared.count += 1
    done.set()


def make_classes():
    while not done.is_set():
        type("Own", (), {}).name = None


done = threading.Event()
threads = [threading.Thread(target=job) for job in (copy_and_write, make_classes, make_classes)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(Shared.latest, Shared.count)
