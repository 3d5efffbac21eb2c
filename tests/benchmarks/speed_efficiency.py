"""Efficiency, 1 / (transport seconds x mean squared error), of scatter and dose, over MC-GPU's.

The error is against a long analogue run, less that run's own variance, so bias counts. It is absolute, and is
printed as a root over the region's mean.
"""

import lzma
import math
import statistics
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from support.bench import Bench
from support.decks import REFERENCE, SCENES, Array, block_energies
from support.tables import at_least, row, table

TARGET = 100
REFERENCE_SEED, REFERENCE_PARTS = 1000, 5
PEER_SEED = 314159265
EXPECTED = "detector.image_mode=expected"
DOSE_FILE = "thorax_dose_dose.dat"

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Trial:
    seconds: float
    squared_error: float

    @property
    def cost(self) -> float:
        return self.seconds * self.squared_error


@dataclass(frozen=True)
class Reference:
    values: Array
    variance: float  # the mean over the values

    def squared_error(self, values: Array) -> float:
        return float(np.mean((values - self.values) ** 2)) - self.variance

    def percent(self, squared_error: float) -> str:
        return f"{100 * math.sqrt(max(squared_error, 0)) / self.values.mean():.3g}"


def report(
    name: str, trials: list[Trial], reference: Reference, peer: Trial, note: str = "", judged: bool = False
) -> None:
    cost = statistics.median(trial.cost for trial in trials)
    resolved = cost > 0 and peer.cost > 0
    row(
        name,
        f"{statistics.median(trial.seconds for trial in trials):.3g}",
        reference.percent(statistics.median(trial.squared_error for trial in trials)),
        f"{peer.cost / cost:.1f}" if resolved else "lost in the reference's noise",
        at_least(peer.cost / cost, TARGET) if judged and resolved else "",
        note,
    )


def scatter_blocks(folder: Path) -> Array:
    total, primary = block_energies(folder / "thorax_image.dat.raw", replace(SCENES["thorax"], block=32))[:2]
    return np.asarray(total - primary)


def scatter(bench: Bench) -> None:
    def image(histories: float, seed: int, *settings: str) -> tuple[float, Array]:
        with bench.run(bench.deck("thorax"), *settings, histories=bench.scaled(histories), seed=seed) as run:
            return run.transport_seconds, scatter_blocks(run.folder)

    times, parts = zip(*(image(1e10, REFERENCE_SEED + part) for part in range(REFERENCE_PARTS)), strict=True)
    part_variance = float(np.var(parts, axis=0, ddof=1).mean())
    reference = Reference(np.mean(parts, axis=0), part_variance / REFERENCE_PARTS)

    peer_seconds = bench.peer("thorax").transport_seconds
    peer = Trial(peer_seconds, reference.squared_error(scatter_blocks(bench.folder)))
    note = f"the reference's own error is {reference.percent(reference.variance)} %"
    report("Scatter, MC-GPU", [peer], reference, peer, note)
    analogue = Trial(statistics.median(times), part_variance)
    report("Scatter, analogue", [analogue], reference, peer, "from the reference's parts")
    for histories in (1e7, 5e7):
        images = [image(histories, seed, EXPECTED) for seed in range(1, bench.repeats + 1)]
        trials = [Trial(seconds, reference.squared_error(blocks)) for seconds, blocks in images]
        report(f"Scatter, `expected`, {histories:.0e}", trials, reference, peer, judged=True)


def tissue_in_beam() -> Mask:
    """The source is 840 mm before the voxels, and the beam fills 400 x 300 mm at 1500 mm."""
    packed = (REFERENCE / "benchmarks/thorax_500x320x260_u8.raw.xz").read_bytes()
    labels = np.frombuffer(lzma.decompress(packed), np.uint8).reshape(260, 320, 500)
    z, y, x = np.ogrid[:260, :320, :500]
    reach = (y + 840) / 1500
    inside = (np.abs(x - 249.5) + 0.5 < 200 * reach) & (np.abs(z - 129.5) + 0.5 < 150 * reach)
    return np.asarray((labels > 2) & inside).ravel()


def voxels(raw: Path, mask: Mask) -> Array:
    return np.asarray(np.fromfile(raw, np.float32)[mask], np.float64)


def dose(bench: Bench) -> None:
    mask, deck = tissue_in_beam(), bench.deck("thorax_dose")

    def simulate(estimator: str, histories: float, seed: int) -> tuple[float, Array, float]:
        """Seconds, doses, and the mean variance that the run reports."""
        with bench.run(
            deck, f"dose.estimator={estimator}", histories=bench.scaled(histories), seed=seed
        ) as run:
            doses = voxels(run.folder / f"{DOSE_FILE}.raw", mask)
            percent = voxels(run.folder / f"{DOSE_FILE}_PercentRelError2sigma.raw", mask)
        return run.transport_seconds, doses, float(np.mean((doses * percent / 200) ** 2))

    reference = Reference(*simulate("analogue", 1.5e10, REFERENCE_SEED)[1:])

    # MC-GPU's error file is wrong. Two seeds differ by the sum of their variances, each as 1 / histories.
    first, second = bench.peer("thorax_dose"), bench.peer_again("--peer", "thorax_dose", 2e8, PEER_SEED)
    theirs, again = (voxels(bench.folder / f"{start}{DOSE_FILE}.raw", mask) for start in ("", "again_"))
    bench.delete(f"*{DOSE_FILE}*")
    share = second.histories / (first.histories + second.histories)
    peer = Trial(first.transport_seconds, share * float(np.mean((theirs - again) ** 2)))
    note = f"from two seeds; {reference.percent(reference.squared_error(theirs))} % against the reference"
    report("Dose, MC-GPU", [peer], reference, peer, note)

    for estimator in ("analogue", "mean"):
        trials, honesty = [], []
        for seed in range(1, bench.repeats + 1):
            seconds, doses, variance = simulate(estimator, 5e8, seed)
            trials.append(Trial(seconds, reference.squared_error(doses)))
            honesty.append(trials[-1].squared_error / variance)
        note = f"actual over reported squared error: {statistics.median(honesty):.3f}"
        report(f"Dose, `{estimator}`", trials, reference, peer, note, judged=estimator == "mean")


def measure(bench: Bench) -> None:
    table("Estimate", "Transport, s", "Error, %", "Efficiency over MC-GPU's", "Target", "Note")
    with bench.failures.caught("Scatter"):
        scatter(bench)
    with bench.failures.caught("Dose"):
        dose(bench)
