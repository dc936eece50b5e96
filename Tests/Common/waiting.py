"""Waiting for something that another thread or process does."""

import time


def wait_until(holds, seconds):
    """Returns the first true result. The limit only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result
