"""Analogue transport on MC-GPU's decks: rates, whole processes, native projects and memory."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed_chart import Bar, chart
from support.bench import Bench, Run, median_rate, median_seconds
from support.decks import BREAST_HISTORIES, SCENES, block_energies, breast_blocks, breast_excess, excess
from support.native import native_project
from support.tables import at_least, at_most, row, table


@dataclass(frozen=True)
class Target:
    rate_ratio: float
    process_ratio: float = 10
    memory_gb: float | None = None


TARGETS = {
    "six_voxels": Target(30, process_ratio=2),
    "thorax": Target(15),
    "thorax_dose": Target(25, memory_gb=1.4),
    "thorax_metal": Target(100),
    "thorax_scan": Target(15),
    "breast": Target(20, memory_gb=3717 * 2**20 / 3e9),
}
NATIVE_PERCENT = 80
SMALL_JOB = Path(__file__).resolve().parents[2] / "examples/step_wedge.toml"


def images_agree(name: str, ours: Path, theirs: Path, histories: float) -> bool:
    if name == "breast":
        worst = breast_excess(breast_blocks(ours), breast_blocks(theirs), BREAST_HISTORIES)
        return bool((worst < [0.01, 0.03]).all())
    scene, counts = SCENES[name], (histories, histories)
    a, b = block_energies(ours, scene), block_energies(theirs, scene)
    return (
        excess(a, b, scene, counts) < 0.01
        and excess(a.sum(axis=(1, 2)), b.sum(axis=(1, 2)), scene, counts) < 0.005
    )


def compare(bench: Bench, name: str) -> tuple[list[Run], Bar]:
    # Ours go first, so that MC-GPU finds its inputs in memory and the card awake.
    runs = [bench.run_once(bench.deck(name)) for _ in range(bench.repeats - 1)]
    with bench.run(bench.deck(name)) as last:
        runs.append(last)
        peer = bench.peer(name)
        checks = [
            images_agree(name, raw, bench.folder / raw.name, peer.histories)
            for raw in last.folder.glob("*_image*.raw")
        ]
    # Later sections need no image but the thorax's.
    if name != "thorax":
        bench.delete(f"{name}_image*")
    rate, seconds, target = median_rate(runs), median_seconds(runs), TARGETS[name]
    row(
        f"`{name}`",
        f"{peer.rate / 1e9:.3g}",
        f"{rate / 1e9:.3g}",
        f"{rate / peer.rate:.1f}",
        at_least(rate / peer.rate, target.rate_ratio),
        f"{peer.seconds:.1f}",
        f"{seconds:.2f}",
        f"{peer.seconds / seconds:.1f}",
        at_least(peer.seconds / seconds, target.process_ratio),
        f"{len(checks)} {'agree' if checks and all(checks) else 'DIFFER'}",
    )
    return runs, Bar(name, rate / peer.rate, target.rate_ratio)


def native_and_memory(bench: Bench, name: str, deck_runs: list[Run]) -> None:
    rate = median_rate(bench.repeat(native_project(bench, name)))
    percent = 100 * rate / median_rate(deck_runs)
    gigabytes = max(run.reply.get("device_memory_bytes", 0) for run in deck_runs) / 1e9
    limit = TARGETS[name].memory_gb
    row(
        f"`{name}`",
        f"{rate / 1e9:.3g}",
        f"{percent:.0f}",
        at_least(percent, NATIVE_PERCENT),
        f"{gigabytes:.3f}" if gigabytes else "not reported",
        at_most(gigabytes, limit) if gigabytes and limit else "",
    )


def measure(bench: Bench, chart_file: Path | None) -> None:
    rates, times = ("MC-GPU, 1e9/s", "Skiagram, 1e9/s"), ("MC-GPU, s", "Skiagram, s")
    table("Scene", *rates, "Ratio", "Target", *times, "Ratio", "Target", "Images")
    runs: dict[str, list[Run]] = {}
    bars: list[Bar] = []
    for name in TARGETS:
        with bench.failures.caught(name):
            runs[name], bar = compare(bench, name)
            bars.append(bar)

    table("Scene", "Native, 1e9/s", "% of the deck's", "Target", "The deck's memory, GB", "Target")
    for name in TARGETS:
        with bench.failures.caught(name):
            native_and_memory(bench, name, runs.get(name) or bench.repeat(bench.deck(name)))

    table("Small job", "Whole process, s", "Target")
    with bench.failures.caught(SMALL_JOB.stem):
        seconds = median_seconds(bench.repeat(SMALL_JOB, histories=bench.scaled(1e6)))
        row(f"`{SMALL_JOB.stem}`, 1e6 histories", f"{seconds:.2f}", at_most(seconds, 1))

    if chart_file and bars:
        chart_file.write_text(chart(bars))
