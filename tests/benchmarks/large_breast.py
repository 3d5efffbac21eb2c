"""Runs the breast deck resampled to 4.8e9 voxels, and reports the card's memory and how the image differs."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.decks import breast_blocks, expected_breast_blocks, make_scenes

COARSE = (1000, 1800, 520)
FINE = (1740, 2415, 1140)  # the size of the phantom in MC-GPU 1.5b's sample deck


def write_fine_deck(deck: Path) -> Path:
    labels = np.memmap(deck.with_suffix(".raw"), np.uint8, "r", shape=COARSE[::-1])
    x, y, z = (
        ((np.arange(fine) + 0.5) * coarse / fine).astype(int)
        for fine, coarse in zip(FINE, COARSE, strict=True)
    )
    with (deck.parent / "large_breast.raw").open("wb") as raw:
        for layer, repeats in zip(*np.unique(z, return_counts=True), strict=True):
            raw.write(labels[layer].take(x, axis=1).take(y, axis=0).tobytes() * int(repeats))
    sizes = " ".join(str(0.01 * coarse / fine) for fine, coarse in zip(FINE, COARSE, strict=True))
    text = (
        deck.read_text()
        .replace("breast.raw", "large_breast.raw")
        .replace("breast_image", "large_breast_image")
    )
    fine_deck = deck.parent / "large_breast.in"
    fine_deck.write_text(
        text.replace("1000 1800 520\n0.01 0.01 0.01", f"{' '.join(map(str, FINE))}\n{sizes}")
    )
    return fine_deck


def card_memory_mib() -> int:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return int(subprocess.run(query, check=True, capture_output=True, text=True).stdout.split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the decks are kept or written; needs 6 GB")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/skiagram")
    options = parser.parse_args()
    deck = write_fine_deck(make_scenes(options.folder.resolve(), ["breast"])[0])

    idle = peak = card_memory_mib()
    start = time.perf_counter()
    with subprocess.Popen(
        [options.program.resolve(), "run", deck.name, "--json"], cwd=deck.parent, stdout=subprocess.PIPE
    ) as run:
        while run.poll() is None:
            peak = max(peak, card_memory_mib())
        reply = json.loads(run.communicate()[0])
    print(
        f"{np.prod(FINE):.3g} voxels: {(peak - idle) * 2**20 / 1e9:.2f} GB on the card at the peak, "
        f"{reply['histories_per_second']:.3g} histories a second, {time.perf_counter() - start:.1f} s in all"
    )
    ours = breast_blocks(deck.parent / "large_breast_image.raw").sum(axis=(1, 2))
    print(
        "Primary and scatter over the coarse deck's, by MC-GPU:",
        ours / expected_breast_blocks().sum(axis=(1, 2)),
    )


if __name__ == "__main__":
    main()
