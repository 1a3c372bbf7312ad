"""Measuring a whole command, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.benchmarks.measuring import Row

MOST_MEGABYTES = 100


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def cost_of(*command):
    """The command must succeed.

    Time is summed over its processes, and memory is that of the largest, sampled every 20 ms.
    """
    peak, used, start = 0, {}, time.perf_counter()
    with tempfile.TemporaryFile() as said:
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        # An installed copy does not compile its source at every start.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        process = psutil.Popen(command, stdout=said, stderr=subprocess.STDOUT, env=environment)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    peak, times = max(peak, each.memory_info().rss), each.cpu_times()
                    used[each.pid] = times.user + times.system
            time.sleep(0.02)
        said.seek(0)
        assert process.returncode == 0, (command, said.read(2000))
    return Cost(time.perf_counter() - start, sum(used.values()), peak / 1e6)


def hooligan(*arguments):
    return cost_of(sys.executable, "-m", "bank.cli", *arguments)


def export(url, format_name):
    folder = Path(url.database).parent
    path = folder / f"export.{format_name}"
    return path, hooligan("export", "--data", folder, "--format", format_name, "--output", path)


def audit(url, *options):
    return hooligan("audit", "--data", Path(url.database).parent, *options)


def memory_row(work, cost):
    return Row(
        f"{work}: memory of the largest process, to the limit",
        cost.megabytes,
        MOST_MEGABYTES,
        "MB",
        1,
    )
