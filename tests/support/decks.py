"""The benchmark decks, and MC-GPU's output files."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

REFERENCE = Path(os.environ.get("SKIAGRAM_REFERENCE_DIR", Path(__file__).parents[3] / "shared")).resolve()
BREAST_HISTORIES = 4e9
BREAST_OFFSET = 5200
CLASSES = ("total", "primary", "compton", "rayleigh", "multiple")


@dataclass(frozen=True)
class DeckScene:
    histories: float  # for each view
    columns: int = 1024
    rows: int = 768
    area_cm2: float = 1200
    block: int = 64
    highest_ev: float = 120e3


SCENES = {
    "six_voxels": DeckScene(1e9, 300, 300, 8100, 20, 90e3),
    "thorax": DeckScene(2e9),
    "thorax_dose": DeckScene(2e9),
    "thorax_metal": DeckScene(1e9),
    "thorax_scan": DeckScene(1e8),
}


def make_scenes(folder: Path, names: list[str]) -> list[Path]:
    missing = [name for name in names if not (folder / f"{name}.in").exists()]
    if missing:
        subprocess.run(
            [sys.executable, REFERENCE / "benchmarks/make_scenes.py", folder, *missing], check=True
        )
    return [folder / f"{name}.in" for name in names]


def edited_deck(text: str, histories: int, seed: int | None = None, views: int | None = None) -> str:
    lines = text.splitlines()
    lines[1] = str(histories)
    if seed is not None:
        lines[2] = str(seed)
    if views is not None:
        lines[1 + next(i for i, line in enumerate(lines) if "TRAJECTORY" in line)] = str(views)
    return "\n".join(lines) + "\n"


def block_energies(raw: Path, scene: DeckScene) -> Array:
    """In eV per history, by class, block row and block column."""
    shape = (len(CLASSES), scene.rows // scene.block, scene.block, scene.columns // scene.block, scene.block)
    pixels = np.fromfile(raw, np.float32).reshape(shape)
    sums: Array = pixels.sum(axis=(2, 4), dtype=np.float64)
    return sums * scene.area_cm2 / (scene.columns * scene.rows)


def breast_blocks(raw: Path) -> Array:
    """Mean electrons a pixel, by primary without its offset or scatter, block row and block column."""
    total, primary = (
        np.fromfile(raw, np.float32).reshape(2, 10, 150, 20, 150).mean(axis=(2, 4), dtype=np.float64)
    )
    return np.array([primary - BREAST_OFFSET, total - primary])


def expected_breast_blocks() -> Array:
    table = np.loadtxt(REFERENCE / "benchmarks/expected/breast_image.csv", delimiter=",", skiprows=1)
    total, primary = table[np.lexsort((table[:, 0], table[:, 1])), 2:].T.reshape(2, 10, 20)
    return np.array([primary - BREAST_OFFSET, total - primary])


def breast_excess(ours: Array, theirs: Array, histories: float) -> Array:
    """The largest relative difference of primary and of scatter that noise does not explain.

    `ours` is from `histories`. No photon gives over 560 electrons, and the electronics add their own noise.
    """
    scale = BREAST_HISTORIES / histories
    larger = np.maximum(np.maximum(ours * scale, theirs), 0) + 560 * scale / 22500
    electronic = np.array([BREAST_OFFSET, 0])[:, None, None]
    noise = np.sqrt((560 * larger * (1 + scale) + electronic * (1 + scale**2)) / 22500)
    worst: Array = ((np.abs(ours * scale - theirs) - 4 * noise) / larger).max(axis=(1, 2))
    return worst


def excess(ours: Array, theirs: Array, scene: DeckScene, histories: tuple[float, float]) -> float:
    """The largest relative difference in energy that is left after allowing for the noise of both runs.

    No photon gives more than the highest energy, which bounds the variance. One photon is added so that
    the bound holds for nearly empty blocks too.
    """
    one_photon = scene.highest_ev * sum(1 / count for count in histories)
    larger = np.maximum(ours, theirs)
    noise = np.sqrt(one_photon * (larger + one_photon))
    return float(np.max((np.abs(ours - theirs) - 4 * noise) / (larger + one_photon)))
