"""The benchmark decks against MC-GPU's results. A card runs them in full; the CPU runs fewer histories."""

import csv

import numpy as np
import pytest
from support.decks import (
    BREAST_HISTORIES,
    CLASSES,
    REFERENCE,
    SCENES,
    block_energies,
    breast_blocks,
    breast_excess,
    excess,
    expected_breast_blocks,
)

# MC-GPU's eV per history on the detector: primary, Compton, Rayleigh and multiple.
IMAGE_SUMS = {
    "six_voxels": [36368.7, 2846.3, 860.26, 2238.7],
    "thorax": [1120.2, 157.62, 109.06, 251.27],
    "thorax_dose": [1119.9, 157.71, 109.08, 251.34],
    "thorax_metal": [1106.0, 153.30, 106.73, 242.91],
}
SIX_DOSES = np.array([1.88506, 2.21583, 2.01159, 3.39431, 4.34196, 4.26404])
EV_PER_GRAM_PER_MGY = 1e3 / 1.602176634e-10


def expected_rows(name):
    with (REFERENCE / "benchmarks/expected" / name).open() as file:
        return list(csv.DictReader(file))


def run_deck(skiagram, deck, cpu_histories):
    has_card = any(device["usable"] for device in skiagram.json("devices")["devices"][:-1])
    return skiagram.json("run", deck, *([] if has_card else ["--histories", cpu_histories]))


def check_image(raw, name, histories):
    scene = SCENES[name]
    counts = (histories, scene.histories)
    blocks = block_energies(raw, scene)
    sums = blocks.sum(axis=(1, 2))[1:]
    print(f"\n{raw.name}: sums differ by", np.round(100 * (sums / IMAGE_SUMS[name] - 1), 3), "%")
    assert excess(sums, np.array(IMAGE_SUMS[name]), scene, counts) < 0.005
    if name == "thorax_dose":
        return
    expected = np.zeros_like(blocks)
    for row in expected_rows(f"{name}_image.csv"):
        expected[:, int(row["block_z"]), int(row["block_x"])] = [float(row[key]) for key in CLASSES]
    expected *= scene.area_cm2 / blocks[0].size
    print(f"worst block of the total differs by {100 * np.abs(blocks[0] / expected[0] - 1).max():.2f} %")
    assert excess(blocks, expected, scene, counts) < 0.01


@pytest.mark.parametrize("name", IMAGE_SUMS)
def test_images_and_doses_match(skiagram, scenes, name):
    reply = run_deck(skiagram, scenes(name), 2e7 if name == "six_voxels" else 1e7)
    check_image(skiagram.folder / f"{name}_image.dat.raw", name, reply["histories"])

    expected = [row for row in expected_rows("material_dose.csv") if row["scene"] == name]
    for ours, theirs in zip(reply.get("dose_by_material", []), expected, strict=True):
        dose = float(theirs["dose_eV_per_g_per_history"])
        noise = np.hypot(ours["dose_error_mgy"] * EV_PER_GRAM_PER_MGY, float(theirs["two_sigma"]) / 2)
        found = ours["dose_mgy"] * EV_PER_GRAM_PER_MGY
        print(f"{ours['name']}: dose differs by {100 * (found / dose - 1):.3f} %")
        assert found == pytest.approx(dose, abs=0.005 * dose + 4 * noise)

    if name == "six_voxels":
        doses = np.fromfile(skiagram.folder / "six_voxels_dose.dat.raw", np.float32)
        two_sigma = np.fromfile(skiagram.folder / "six_voxels_dose.dat_PercentRelError2sigma.raw", np.float32)
        print("voxel doses differ by", np.round(100 * (doses / SIX_DOSES - 1), 3), "%")
        assert np.all(np.abs(doses / SIX_DOSES - 1) < 0.005 + 2 * two_sigma / 100)


def test_the_breast_matches_version_15b(skiagram, scenes):
    histories = run_deck(skiagram, scenes("breast"), 2e7)["histories"]
    ours, theirs = breast_blocks(skiagram.folder / "breast_image.raw"), expected_breast_blocks()
    lit = theirs[0] > 5000
    ratios = ours[:, lit] * BREAST_HISTORIES / histories / theirs[:, lit]
    sums = ours[:, lit].sum(axis=1) * BREAST_HISTORIES / histories / theirs[:, lit].sum(axis=1)
    print("\nbreast: primary and scatter differ by", np.round(100 * (sums - 1), 3), "% in sum, and by")
    print(np.round(100 * np.abs(ratios - 1).max(axis=1), 2), "% in the worst lit block")
    assert np.all(np.abs(sums - 1) < [0.01, 0.03])
    assert np.all(breast_excess(ours, theirs, histories) < [0.01, 0.03])


def test_the_scan_writes_every_view_and_starts_as_the_thorax(skiagram, scenes):
    reply = run_deck(skiagram, scenes("thorax_scan"), 3e5)
    names = [f"thorax_scan_image.dat_{view:04}{ending}" for view in range(36) for ending in ("", ".raw")]
    assert reply["files"] == names
    check_image(skiagram.folder / names[1], "thorax", reply["histories"] / 36)
    for name in names:
        (skiagram.folder / name).unlink()
