"""Helpers shared by the script tests."""

import _thread


class raises:
    """Requires the block to raise exactly `kind`, with exactly `message` if one is given.

    The exception is left in the `exception` attribute.
    """

    def __init__(self, kind, message=None):
        self.kind = kind
        self.message = message

    def __enter__(self):
        return self

    def __exit__(self, kind, exception, traceback):
        if kind is None:
            raise AssertionError(f"{self.kind.__name__} was not raised")
        if kind is not self.kind:
            raise AssertionError(f"expected {self.kind.__name__}, got {exception!r}") from exception
        if self.message is not None and str(exception) != self.message:
            raise AssertionError(f"expected {self.message!r}, got {str(exception)!r}") from exception
        self.exception = exception
        return True


def in_parallel(*jobs):
    """Calls each job in a thread of its own, and returns their results or raises the first failure."""
    results, failures = [None] * len(jobs), []
    gate = _thread.allocate_lock()

    def run(index):
        with gate:
            pass
        try:
            results[index] = jobs[index]()
        except BaseException as failure:
            failures.append(failure)

    with gate:
        handles = [_thread.start_joinable_thread(lambda index=index: run(index)) for index in range(len(jobs))]
    for handle in handles:
        handle.join()
    if failures:
        raise failures[0]
    return results
