"""One pod that writes faster than fluentd reads, beside a quiet one."""

import threading
import time
from contextlib import contextmanager

from lab import logging as store
from support.log_node import fresh, pod_log

_BURST = 20_000


@contextmanager
def flood(node):
    """Starts the node. Yields a function that returns the number of lines written so far."""
    done, lines = threading.Event(), fresh(*(f"flood {number} {'x' * 60}" for number in range(_BURST)))
    file = node.append(pod_log(pod="flood"), "")

    def write():
        while not done.wait(0.15):
            node.append(pod_log(pod="flood"), lines)

    node.configure(es_layout="daily")  # an index of its own is quicker to delete
    node.start()
    node.wait_for_status(lambda status: status["delivered"])
    threading.Thread(target=write).start()
    try:
        yield lambda: file.stat().st_size // len(lines) * _BURST
    finally:
        done.set()
        node.stop()
        store.request("DELETE", "/.orphaned.*")


def quiet_line(node, number):
    """Writes the quiet pod's next line, and returns the seconds until it is stored."""
    began = time.monotonic()
    node.append(pod_log(pod="quiet"), fresh(number))
    node.wait(lambda: node.count(kubernetes__pod_name="quiet") == number + 1, "the quiet line")
    return time.monotonic() - began
