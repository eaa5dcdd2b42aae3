import math
import os
import subprocess
import sys
import time

import pytest

from tracer.runtime.worker import Stopped, Worker


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop()


def test_results_and_errors_come_back(worker):
    assert worker.call(math.factorial, 5) == 120
    with pytest.raises(ValueError, match="negative"):
        worker.call(math.factorial, -1)


def test_a_job_cannot_reach_the_pipes_through_the_standard_streams(worker):
    """On Windows, numpy cannot load while a thread waits on stdin."""
    assert worker.call(os.read, 0, 1, seconds=20) == b""
    assert worker.call(os.write, 1, b"a library's chatter", seconds=20) == 19


def test_a_slow_job_is_stopped_and_the_next_one_runs(worker):
    with pytest.raises(Stopped):
        worker.call(time.sleep, 60, seconds=0.2)
    assert worker.call(math.factorial, 3) == 6


def test_it_ends_mid_job_when_its_parent_dies():
    # The worker is made to share the parent's stderr, which closes only once both have ended.
    parent = """
import os, subprocess, threading, time
from tracer.runtime.worker import Worker
subprocess.DEVNULL = None
worker = Worker()
print(worker.call(abs, -1), flush=True)
threading.Timer(0.2, os._exit, [0]).start()
worker.call(time.sleep, 60)
"""
    ended = subprocess.run([sys.executable, "-c", parent], capture_output=True, timeout=30)
    assert ended.stdout.strip() == b"1"
