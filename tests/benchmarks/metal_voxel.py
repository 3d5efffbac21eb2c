"""The rate in 200 mm of water, with and without one voxel of lead."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

PROJECT = """
surroundings = "vacuum"
detector = { size_mm = [300, 300] }
dose = { by_material = false, grid = "none" }
run = { seconds = 2 }

[[bodies]]
name = "Water"
shape = "voxels"
file = "labels.raw"
voxels = [200, 200, 200]
materials = ["water", "lead"]
"""


def rate(program: Path, middle_label: int) -> float:
    labels = bytearray(200**3)
    labels[(100 * 200 + 100) * 200 + 100] = middle_label
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "labels.raw").write_bytes(labels)
        Path(folder, "water.toml").write_text(PROJECT)
        reply = subprocess.run(
            [program, "run", "water.toml", "--json"], cwd=folder, capture_output=True, check=True
        )
    return float(json.loads(reply.stdout)["histories_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/skiagram")
    program = parser.parse_args().program.resolve()
    plain, with_lead = rate(program, 0), rate(program, 1)
    print(f"water {plain:.3g}/s, with a lead voxel {with_lead:.3g}/s: {100 * (with_lead / plain - 1):+.1f} %")


if __name__ == "__main__":
    main()
