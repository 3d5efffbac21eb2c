"""Times users' own files: a CT of 512 x 512 x 600, a mesh of a million triangles, and 500 events."""

import argparse
import json
import os
import shlex
import struct
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SIDE, SLICES = 512, 600


def element(group: int, number: int, kind: str, value: str | int | bytes) -> bytes:
    data = (
        struct.pack("<H", value)
        if isinstance(value, int)
        else value.encode()
        if isinstance(value, str)
        else value
    )
    data += (b"\0" if kind == "UI" else b" ") * (len(data) % 2)
    length = struct.pack("<2xI", len(data)) if kind == "OW" else struct.pack("<H", len(data))
    return struct.pack("<HH", group, number) + kind.encode() + length + data


def write_series(folder: Path) -> None:
    """A trunk with lungs, ribs and a spine, under 20 HU of noise. It needs no DICOM library."""
    folder.mkdir(parents=True)
    y, x = (np.indices((SIDE, SIDE)) - SIDE / 2) * 0.8
    trunk = np.hypot(x / 170, y / 115)
    noise = np.random.default_rng(1).normal(0, 20, (2 * SIDE, SIDE)).astype(np.int16)
    syntax = element(2, 0x10, "UI", "1.2.840.10008.1.2.1")
    for number in range(SLICES):
        lungs = np.hypot((np.abs(x) - 75) / 55, y / 70) ** 2 + ((number - 380) / 150) ** 2 < 1
        bone = (np.hypot(x, y - 70) < 18) | ((np.abs(trunk - 0.87) < 0.03) & (number % 30 < 12))
        slice_ = (
            np.select([bone, lungs, trunk < 0.93, trunk < 1], [700, -800, 40, -90], -1000)
            + noise[number % SIDE :][:SIDE]
        )
        tags: list[tuple[int, int, str, str | int | bytes]] = [
            (8, 0x16, "UI", "1.2.840.10008.5.1.4.1.1.2"),
            (8, 0x18, "UI", f"2.25.7{number}"),
            (8, 0x60, "CS", "CT"),
            (0x18, 0x60, "DS", "120"),
            (0x20, 0xE, "UI", "2.25.5"),
            (0x20, 0x13, "IS", str(number + 1)),
            (0x20, 0x32, "DS", f"-204.8\\-204.8\\{number}"),
            (0x20, 0x37, "DS", "1\\0\\0\\0\\1\\0"),
            (0x20, 0x52, "UI", "2.25.6"),
            (0x28, 2, "US", 1),
            (0x28, 0x10, "US", SIDE),
            (0x28, 0x11, "US", SIDE),
            (0x28, 0x30, "DS", "0.8\\0.8"),
            (0x28, 0x100, "US", 16),
            (0x28, 0x101, "US", 16),
            (0x28, 0x103, "US", 0),
            (0x28, 0x1052, "DS", "-1024"),
            (0x7FE0, 0x10, "OW", np.maximum(slice_ + 1024, 0).astype("<u2").tobytes()),
        ]
        meta = struct.pack("<HH2sHI", 2, 0, b"UL", 4, len(syntax)) + syntax
        (folder / f"{number}.dcm").write_bytes(
            bytes(128) + b"DICM" + meta + b"".join(element(*tag) for tag in tags)
        )


def write_ball(file: Path, rings: int, bumps: float) -> None:
    """Of 100 mm radius, with 4 rings (rings - 1) triangles that have an area."""
    polar, azimuth = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.arange(2 * rings) * np.pi / rings, indexing="ij"
    )
    radius = 100 + bumps * np.sin(polar) * np.sin(23 * polar) * np.cos(31 * azimuth)
    points = radius[..., None] * np.stack(
        [np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], -1
    )
    beside = np.roll(points, -1, 1)
    upper = np.stack([points[:-2], points[1:-1], beside[1:-1]], 2)
    lower = np.stack([points[1:-2], beside[2:-1], beside[1:-2]], 2)
    cap = np.stack([points[-2:-1], points[-1:], beside[-2:-1]], 2)
    records = np.zeros(4 * rings * (rings - 1), [("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")])
    records["corners"] = np.concatenate([upper, lower, cap]).reshape(-1, 3, 3)
    file.write_bytes(bytes(80) + struct.pack("<I", len(records)) + records.tobytes())


def write_events(file: Path) -> None:
    random = np.random.default_rng(2)
    rows = ["kv,copper_mm,air_kerma_mgy,primary_deg,secondary_deg,sid_mm,field_side_mm,table_z_mm"]
    for _ in range(500):
        angles = random.normal((0, 10), (20, 15)).clip(-50, 50)
        rows.append(
            f"{random.integers(65, 115)},{random.choice([0.1, 0.2, 0.3, 0.6, 0.9])},"
            f"{random.lognormal(2, 1):.2f},{angles[0]:.1f},{angles[1]:.1f},"
            f"{random.integers(1100, 1200)},{random.integers(120, 220)},{random.normal(0, 15):.0f}"
        )
    file.write_text("\n".join(rows))


class Program:
    def __init__(self, path: Path, folder: Path):
        self.path, self.folder = path.resolve(), folder

    def __call__(self, name: str, command: str) -> dict[str, Any]:
        start = time.perf_counter()
        with subprocess.Popen(
            [self.path, *shlex.split(command), "--json"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout
            reply: dict[str, Any] = json.loads(process.stdout.read())
            megabytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6
        assert "error" not in reply, reply
        rate = (
            f", {reply['histories']:.2g} histories at {reply['histories_per_second']:.3g} a second"
            if "histories" in reply
            else ""
        )
        print(
            f"{name}: {time.perf_counter() - start:.2f} s, {megabytes:.0f} MB at the peak{rate}", flush=True
        )
        return reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, for about 1 GB of files")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/skiagram")
    parser.add_argument("--window", help="the command that starts window-first-image")
    parser.add_argument("--histories", type=float, default=1e9, help="for each rate")
    options = parser.parse_args()
    folder, histories = options.folder.resolve(), options.histories
    skiagram = Program(options.program, folder)

    write_series(folder / "ct")
    print(f"The CT has {2 * SIDE**2 * SLICES / 1e6:.0f} MB of pixels.", flush=True)
    if options.window:
        subprocess.run([*shlex.split(options.window), folder / "ct"], check=True)
    skiagram("CT to a project", "convert ct ct.toml")
    skiagram("CT, radiograph to 2 %", "run ct.toml --set run.error_percent=2 --out .")
    skiagram(
        "CT to a helical project",
        "convert ct helix.toml --helical --collimation 40 --pitch 1 --ctdi-vol 10 --ctdi-phantom body",
    )
    skiagram("CT, helical scan", f"run helix.toml --histories {histories // 576:.0f} --out .")
    for name in ["dose.dcm", "dose.nii.gz", "report.pdf"]:
        skiagram(f"Export of {name}", f"convert helix.h5 {name}")

    write_ball(folder / "round.stl", 501, 0)
    write_ball(folder / "bumpy.stl", 501, 8)
    print(skiagram("Reading a mesh", "info round.stl")["triangles"], "triangles")
    bodies = {
        "exact ball": "shape = 'sphere'\ndiameter_mm = 200",
        "round mesh": "shape = 'mesh'\nfile = 'round.stl'",
        "bumpy mesh": "shape = 'mesh'\nfile = 'bumpy.stl'",
    }
    for name, body in bodies.items():
        (folder / "ball.toml").write_text(f"[dose]\ngrid = 'none'\n[[bodies]]\nname = 'Ball'\n{body}\n")
        row = skiagram(f"Water, {name}", f"run ball.toml --histories {histories:.0f} --out .")[
            "dose_by_body"
        ][0]
        print(f"  {row['energy_kev']:.5f} +- {row['energy_error_kev']:.5f} keV absorbed a photon")
        skiagram(
            "  expected",
            f"run ball.toml --histories {histories // 100:.0f} --set detector.image_mode=expected --out .",
        )

    write_events(folder / "events.csv")
    reply = skiagram(
        "500 events",
        f"run {shlex.quote(str(ROOT / 'examples/skin_dose.toml'))} "
        f"--set scan.poses_file=events.csv --histories {histories // 5000:.0f} --out .",
    )
    peak, error = reply["skin"]["peak_mgy"], reply["skin"]["peak_error_mgy"]
    print(f"  peak {peak:.0f} mGy, error {100 * error / peak:.2f} %")


if __name__ == "__main__":
    main()
