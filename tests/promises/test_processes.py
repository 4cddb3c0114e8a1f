"""A worker's death is noticed at whatever moment it comes."""

import subprocess
import sys

# The worker dies once the pool has read the first part of a result. In a process of its own, as a fault is a hang.
HALFWAY = """
import os, signal
from concurrent.futures import BrokenExecutor
from multiprocessing.connection import Connection
from wikisight.processes import process_pool

def answer_halfway():
    def send(connection, data, whole=Connection._send):
        whole(connection, data[:100_000])
        if len(data) > 100_000:
            os.kill(os.getpid(), signal.SIGKILL)

    Connection._send = send
    return bytes(1_000_000)

with process_pool(2) as pool:
    assert len(pool.submit(bytes, 1_000_000).result()) == 1_000_000
    print(isinstance(pool.submit(answer_halfway).exception(), BrokenExecutor))
"""


def test_a_worker_that_dies_while_it_hands_over_a_result_breaks_the_pool():
    done = subprocess.run([sys.executable, "-c", HALFWAY], capture_output=True, text=True, timeout=30)
    assert done.stdout == "True\n", done.stderr
