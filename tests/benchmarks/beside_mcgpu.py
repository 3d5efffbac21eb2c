"""Times Skiagram and MC-GPU on the same decks in one run, and checks that their images agree."""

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

from support.decks import (
    BREAST_HISTORIES,
    SCENES,
    block_energies,
    breast_blocks,
    breast_excess,
    excess,
    make_scenes,
)


def timed(command: list[str | Path], folder: Path) -> tuple[str, float]:
    start = time.perf_counter()
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return output, time.perf_counter() - start


def images_agree(name: str, ours: Path, theirs: Path) -> bool:
    if name == "breast":
        return bool(
            (breast_excess(breast_blocks(ours), breast_blocks(theirs), BREAST_HISTORIES) < [0.01, 0.03]).all()
        )
    scene = SCENES[name]
    counts = (scene.histories, scene.histories)
    a, b = block_energies(ours, scene), block_energies(theirs, scene)
    return (
        excess(a, b, scene, counts) < 0.01
        and excess(a.sum(axis=(1, 2)), b.sum(axis=(1, 2)), scene, counts) < 0.005
    )


def compare(name: str, deck: Path, program: Path, peer: Path, repeats: int) -> str:
    log, peer_seconds = timed([peer, deck.name], deck.parent)
    peer_rate = statistics.harmonic_mean([float(x) for x in re.findall(r" Speed \[x-rays/s\]:\s+(\S+)", log)])

    with tempfile.TemporaryDirectory(dir=deck.parent) as out:
        runs = [
            timed([program, "run", deck.name, "--out", out, "--json"], deck.parent) for _ in range(repeats)
        ]
        checks = [images_agree(name, raw, deck.parent / raw.name) for raw in Path(out).glob("*_image*.raw")]
    rate = statistics.median(json.loads(reply)["histories_per_second"] for reply, _ in runs)
    seconds = statistics.median(seconds for _, seconds in runs)
    return (
        f"| `{name}` | {peer_rate / 1e9:.3f} | {rate / 1e9:.2f} | {rate / peer_rate:.1f} "
        f"| {peer_seconds:.1f} | {seconds:.1f} | {peer_seconds / seconds:.1f} "
        f"| {len(checks)} {'agree' if all(checks) else 'DIFFER'} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="MC-GPU 1.3's program")
    parser.add_argument("folder", type=Path, help="where the decks are kept or written; needs 5 GB")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/skiagram")
    parser.add_argument("--scene", action="append", choices=SCENES, help="all five by default")
    parser.add_argument("--peer-15b", type=Path, help="MC-GPU 1.5b's program, which adds the breast")
    parser.add_argument("--repeats", type=int, default=3, help="Skiagram's figures are the median")
    options = parser.parse_args()

    names = (options.scene or list(SCENES)) + (["breast"] if options.peer_15b else [])
    print("| Scene | MC-GPU, 1e9/s | Skiagram, 1e9/s | Ratio | MC-GPU, s | Skiagram, s | Ratio | Images |")
    print("|---" * 8 + "|")
    for name, deck in zip(names, make_scenes(options.folder.resolve(), names), strict=True):
        peer = options.peer_15b if name == "breast" else options.peer
        print(compare(name, deck, options.program.resolve(), peer.resolve(), options.repeats), flush=True)


if __name__ == "__main__":
    main()
