"""One thread against MC-GPU's CPU build, and all physical cores against one."""

import os
from pathlib import Path

from support.bench import Bench, median_rate
from support.tables import at_least, row, table

PEER_HISTORIES = {"six_voxels": 1.8e6, "thorax": 3.3e5}  # about 1.5 s each
SECONDS = 1.5
RATIO, PARALLEL_PERCENT = 4, 80


def physical_cores() -> int:
    cpus = os.sched_getaffinity(0)
    lists = [Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") for cpu in cpus]
    return len({file.read_text() if file.exists() else str(file) for file in lists})


def compare(bench: Bench, name: str, cores: int) -> None:
    limits = ("run.histories=0", f"run.seconds={max(SECONDS * bench.share, 0.1)}")
    one, many = (
        median_rate(bench.repeat(bench.deck(name), *limits, device="cpu", threads=threads))
        for threads in (1, cores)
    )
    peer = bench.peer_again("--peer-cpu", name, PEER_HISTORIES[name], seed=271828182).rate
    bench.delete("again_*")
    percent = 100 * many / (cores * one)
    row(
        f"`{name}`",
        f"{peer / 1e6:.3g}",
        f"{one / 1e6:.3g}",
        f"{one / peer:.2f}",
        at_least(one / peer, RATIO),
        f"{many / 1e6:.3g}",
        f"{percent:.0f}",
        at_least(percent, PARALLEL_PERCENT),
    )


def measure(bench: Bench, cores: int) -> None:
    single = ("MC-GPU, 1e6/s", "One thread, 1e6/s", "Ratio", "Target")
    table("Scene", *single, f"{cores} threads, 1e6/s", "Parallel efficiency, %", "Target")
    for name in PEER_HISTORIES:
        with bench.failures.caught(name):
            compare(bench, name, cores)
