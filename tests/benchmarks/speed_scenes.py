"""Scenes that the engine was not tuned to. Each writes its inputs into a folder and returns its project."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from benchmarks.own_files import write_ball
from support.phantoms import unpack_dicom_sample, write_reference_adult


def tube(kv: int, more: str = "") -> str:
    return f'[source]\nspectrum = "tube"\nkv = {kv}\nanode_side = "none"\nfilters_mm = {{ Al = 3 }}\n{more}\n'


def detector(distance_mm: int, width_mm: int, height_mm: int) -> str:
    return (
        f"[detector]\ndistance_mm = {distance_mm}\nsize_mm = [{width_mm}, {height_mm}]\npixels = [512, 512]\n"
    )


def body(name: str, shape: str, **keys: object) -> str:
    lines = "".join(f"{key} = {value!r}\n" for key, value in keys.items())
    return f'[[bodies]]\nname = "{name}"\nshape = "{shape}"\n{lines}'


def head_ct(folder: Path) -> str:
    series = unpack_dicom_sample("ge_head_tilt_uneven", folder).relative_to(folder)
    return tube(120) + detector(1300, 340, 260) + body("Head", "ct", file=str(series))


def reference_male(folder: Path) -> str:
    adult = body("Adult", "icrp110", file=write_reference_adult("AM", folder).name)
    return tube(80, "position_mm = [0, -4500, 0]") + detector(4700, 600, 1950) + adult


def low_voltage(_: Path) -> str:
    return (
        '[source]\nspectrum = "tube"\nanode = "Mo"\nkv = 20\nfilters_mm = { Mo = 0.03 }\n'
        "position_mm = [0, -100, 0]\n"
        + detector(200, 30, 30)
        + body("Sample", "cylinder", size_mm=[10, 10, 12], material="soft tissue")
        + body("Bone", "cylinder", size_mm=[1.5, 1.5, 10], material="cortical bone")
    )


def high_voltage(folder: Path) -> str:
    """Kramers's law, with the soft end taken away as by a filter."""
    kev = np.arange(30.5, 450)
    photons = (450 / kev - 1) * np.exp(-((80 / kev) ** 3))
    rows = "".join(f"{energy},{weight:.6g}\n" for energy, weight in zip(kev, photons, strict=True))
    (folder / "450kV.csv").write_text(f"energy_kev,photons\n{rows}")
    return (
        '[source]\nspectrum = "file"\nfile = "450kV.csv"\n'
        + detector(1300, 200, 200)
        + body("Casting", "box", size_mm=[140, 40, 140], material="stainless steel")
        + body("Flaw", "sphere", diameter_mm=5, material="air")
    )


def mesh(folder: Path) -> str:
    write_ball(folder / "ball.stl", 201, 8)
    return tube(150) + detector(1500, 350, 350) + body("Part", "mesh", file="ball.stl", material="aluminium")


def mostly_air(_: Path) -> str:
    places = np.random.default_rng(1).uniform(-400, 400, (20, 3)).round()
    beads = [
        body(f"Bead {number}", "sphere", diameter_mm=10, center_mm=place.tolist(), material="iron")
        for number, place in enumerate(places)
    ]
    return tube(100, "position_mm = [0, -3000, 0]") + detector(4000, 1300, 1300) + "".join(beads)


def pencil_beam(_: Path) -> str:
    return (
        tube(100, 'field = "pencil"')
        + detector(1300, 400, 400)
        + body("Water", "box", size_mm=[300, 200, 300])
    )


def many_materials(folder: Path) -> str:
    """Cubes of 8 mm, each of water with its own share of one of ten elements."""
    labels = np.random.default_rng(2).integers(0, 100, (20, 20, 20), np.uint8)
    labels.repeat(8, 0).repeat(8, 1).repeat(8, 2).tofile(folder / "labels.raw")
    elements = ("C", "Na", "Al", "P", "Ca", "Ti", "Fe", "Zn", "I", "Gd")
    names = [f"Mixture {number}" for number in range(100)]
    materials = [
        f'[[materials]]\nname = "{name}"\ndensity_g_cm3 = {0.5 + number / 100:.2f}\n'
        f"mass_fractions = {{ water = {99 - number // 10}, {elements[number % 10]} = {1 + number // 10} }}\n"
        for number, name in enumerate(names)
    ]
    cubes = body("Cubes", "voxels", file="labels.raw", voxels=[160] * 3, spacing_mm=[1] * 3, materials=names)
    return tube(120) + detector(1300, 230, 230) + "".join(materials) + cubes


SCENES: dict[str, Callable[[Path], str]] = {
    "Head CT": head_ct,
    "ICRP 110 male": reference_male,
    "20 kV, 10 mm sample": low_voltage,
    "450 kV, steel": high_voltage,
    "Mesh": mesh,
    "Mostly air": mostly_air,
    "Pencil beam": pencil_beam,
    "100 materials": many_materials,
}
