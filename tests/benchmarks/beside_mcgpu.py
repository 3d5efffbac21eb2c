"""Times Skiagram and MC-GPU 1.3 on the same decks in one run, and checks that their images agree."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.decks import SCENES, block_energies, excess, make_scenes


def timed(command: list[str | Path], folder: Path) -> tuple[str, float]:
    start = time.perf_counter()
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return output, time.perf_counter() - start


def compare(name: str, deck: Path, program: Path, peer: Path, repeats: int) -> str:
    log, peer_seconds = timed([peer, deck.name], deck.parent)
    peer_rate = statistics.harmonic_mean([float(x) for x in re.findall(r" Speed \[x-rays/s\]:\s+(\S+)", log)])

    scene = SCENES[name]
    counts = (scene.histories, scene.histories)
    with tempfile.TemporaryDirectory(dir=deck.parent) as out:
        runs = [
            timed([program, "run", deck.name, "--out", out, "--json"], deck.parent) for _ in range(repeats)
        ]
        pairs = [
            (block_energies(raw, scene), block_energies(deck.parent / raw.name, scene))
            for raw in Path(out).glob("*_image.dat*.raw")
        ]
    agree = all(
        excess(ours, theirs, scene, counts) < 0.01
        and excess(ours.sum(axis=(1, 2)), theirs.sum(axis=(1, 2)), scene, counts) < 0.005
        for ours, theirs in pairs
    )
    rate = statistics.median(json.loads(reply)["histories_per_second"] for reply, _ in runs)
    seconds = statistics.median(seconds for _, seconds in runs)
    return (
        f"| `{name}` | {peer_rate / 1e9:.3f} | {rate / 1e9:.2f} | {rate / peer_rate:.1f} "
        f"| {peer_seconds:.1f} | {seconds:.1f} | {peer_seconds / seconds:.1f} "
        f"| {len(pairs)} {'agree' if agree else 'DIFFER'} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="MC-GPU 1.3's program")
    parser.add_argument("folder", type=Path, help="where the decks are kept or written; needs 5 GB")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/skiagram")
    parser.add_argument("--scene", action="append", choices=SCENES, help="all five by default")
    parser.add_argument("--repeats", type=int, default=3, help="Skiagram's figures are the median")
    options = parser.parse_args()

    names = options.scene or list(SCENES)
    print("| Scene | MC-GPU, 1e9/s | Skiagram, 1e9/s | Ratio | MC-GPU, s | Skiagram, s | Ratio | Images |")
    print("|---" * 8 + "|")
    for name, deck in zip(names, make_scenes(options.folder.resolve(), names), strict=True):
        print(
            compare(name, deck, options.program.resolve(), options.peer.resolve(), options.repeats),
            flush=True,
        )


if __name__ == "__main__":
    main()
