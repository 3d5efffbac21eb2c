"""Times each scanner feature on and off, in both image modes, on TG-195's thorax and a 1024 x 768 panel."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.decks import REFERENCE

THORAX = Path(__file__).parents[1] / "validation/tg195/case5.toml"
TUBE = ["source.spectrum=tube", "source.kv=120", "source.anode_side=none"]
PLAIN = [
    *TUBE,
    f"bodies.thorax.file={REFERENCE}/reference/tg195/case5_phantom_500x320x260_uint8.raw.gz",
    "source.position_mm=0,-1000,0",
    "source.field=detector",
    "detector.distance_mm=1500",
    "detector.size_mm=400,300",
    "detector.pixels=1024,768",
    "detector.virtual=false",
]
FILTER = ["source.filters_mm=Al=3"]
CSI = ["sensor.kind=integrating", "sensor.swank=0.95", "sensor.cover_mm=1"]
COUNTING = ["sensor.kind=counting", "sensor.material=cadmium telluride", "sensor.thickness_mm=1.6"]

FEATURES = {
    "Filter on slant paths": FILTER,
    "Heel effect": ["source.anode_side=top"],
    "Bowtie": ["bowtie.kind=cylinder"],
    "Round field": ["source.field=round", "source.field_diameter_mm=390"],
    "Gaussian focal spot": ["source.focal_spot_mm=1,1", "source.spot_profile=gaussian"],
    "Motion blur": ["scan.blur_deg=1"],
    "Offset and tilted panel": ["detector.offset_mm=10,0", "detector.tilt_deg=5,0,5"],
    "Curved panel": ["detector.curved=true"],
    "Grid": ["grid.kind=focused"],
    "CsI": CSI,
    "CsI with 0.3 mm of blur": [*CSI, "sensor.blur_mm=0.3"],
    "Counting CdTe, 4 bins": [*COUNTING, "sensor.thresholds_kev=20,40,60,80", "sensor.resolution_kev=5"],
    "Glandular dose": ["dose.glandular_tissue=breast"],
}
METERS = "".join(
    f'[[meters]]\nname = "{x}"\nshape = "cylinder"\nsize_mm = [10, 10, 100]\ncenter_mm = [{x}, 0, 0]\n'
    for x in range(-100, 101, 50)
)
TOGETHER = ["Heel effect", "Bowtie", "Gaussian focal spot", "Grid", "CsI with 0.3 mm of blur"]


def hardened_spectrum(program: Path, folder: Path) -> list[str]:
    """The filtered spectrum in every direction, so that only the feature's work differs."""
    table = folder / "spectrum.csv"
    subprocess.run(
        [program, "spectrum", "--kv", "120", "--filter", "Al:3", "--out", table],
        check=True,
        capture_output=True,
    )
    return [setting for setting in PLAIN if setting not in TUBE] + [
        "source.spectrum=file",
        f"source.file={table}",
    ]


def rate(program: Path, project: Path, settings: list[str], seconds: float) -> float:
    options = [word for setting in [*settings, f"run.seconds={seconds}"] for word in ("--set", setting)]
    command: list[str | Path] = [program, "run", project, *options, "--json", "--out", project.parent]
    return float(
        json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["histories_per_second"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/skiagram")
    parser.add_argument("--seconds", type=float, default=0.4, help="of transport in each run")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        thorax = (
            THORAX.read_text()
            .replace('field = "size"\n', "")
            .replace("field_mm =", "#")
            .replace("energy_kev =", "#")
        )
        plain, metered = folder / "plain.toml", folder / "metered.toml"
        plain.write_text(thorax)
        metered.write_text(thorax + METERS)
        even = hardened_spectrum(options.program, folder)

        def with_feature(settings: list[str]) -> list[str]:
            needs_tube = FILTER[0] in settings or "source.anode_side=top" in settings
            return [*PLAIN, *FILTER, *settings] if needs_tube else [*even, *settings]

        together = [setting for feature in TOGETHER for setting in FEATURES[feature]]
        cases = {"None": (plain, even)} | {
            feature: (plain, with_feature(settings)) for feature, settings in FEATURES.items()
        }
        cases["Five meters"] = (metered, even)
        cases["Heel, bowtie, spot, grid and blurred CsI"] = (plain, with_feature(together))

        print("| Feature | `exposure`, 1e9/s | Cost, % | `expected`, 1e6/s | Cost, % |\n" + "|---" * 5 + "|")
        base: list[float] = []
        for feature, (project, settings) in cases.items():
            rates = [
                rate(options.program, project, [*settings, f"detector.image_mode={mode}"], options.seconds)
                for mode in ("exposure", "expected")
            ]
            base = base or rates
            costs = [100 * (1 - on / off) for on, off in zip(rates, base, strict=True)]
            cells = f"{rates[0] / 1e9:.3g} | {costs[0]:.0f} | {rates[1] / 1e6:.3g} | {costs[1]:.0f}"
            print(f"| {feature} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
