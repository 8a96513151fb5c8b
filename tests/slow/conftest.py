import os
import subprocess
import sys

import pytest


@pytest.fixture
def start():
    """Start a Python module in a process group of its own, and leave none running."""
    started = []

    def module(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, process_group=0))
        return started[-1]

    yield module
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait()
