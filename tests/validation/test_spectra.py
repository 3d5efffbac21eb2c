"""The tube model against SpekPy and the standard qualities."""

import csv

import numpy as np
import pytest
from support.decks import REFERENCE


def rows(name):
    with (REFERENCE / "reference/spectra" / name).open() as file:
        return list(csv.DictReader(file))


def tube_options(row):
    filters = [word for layer in row["filters_mm"].split("+") for word in ("--filter", layer)]
    return ["--anode", row["anode"], "--kv", row["kV"], "--anode-angle", row["anode_angle_deg"], *filters]


@pytest.mark.usefixtures("scenes")
def test_half_value_layer_and_kerma_match_spekpy(skiagram):
    differences = []
    for row in rows("spekpy_reference.csv"):
        if row["filters_mm"] == "Be:1+Air:1000":
            continue
        ours = skiagram.json("spectrum", *tube_options(row))
        keys = {
            "hvl1_mm_al": "hvl1_mm_Al",
            "hvl2_mm_al": "hvl2_mm_Al",
            "air_kerma_ugy_per_mas": "air_kerma_uGy_per_mAs_at_1m",
        }
        differences.append([ours[key] / float(row[theirs]) - 1 for key, theirs in keys.items()])
    worst = np.abs(differences).max(axis=0)
    print(
        f"\n{len(differences)} spectra: HVL1, HVL2 and kerma differ by at most", np.round(100 * worst, 2), "%"
    )
    assert len(differences) == 20
    assert np.all(worst < [0.025, 0.025, 0.03])


@pytest.mark.usefixtures("scenes")
def test_the_heel_profile_matches_spekpy(skiagram):
    differences = []
    for row in rows("spekpy_heel.csv"):
        x_mm = 10 * float(row["x_cm_towards_cathode_at_z_100cm"])
        if float(row["anode_angle_deg"]) + np.degrees(np.arctan(x_mm / 1000)) < 3:
            continue
        filters = ", ".join(layer.replace(":", " = ") for layer in row["filters_mm"].split("+")[:-1])
        project = skiagram.folder / "heel.toml"
        project.write_text(
            f'[source]\nspectrum = "tube"\nanode = "{row["anode"]}"\nkv = {row["kV"]}\nanode_side = "left"\n'
            f"anode_angle_deg = {row['anode_angle_deg']}\nfilters_mm = {{ {filters} }}\n"
            "[detector]\nsize_mm = [700, 10]\n"
            f'[exposure]\nscale = "mas"\nmas = 1000\nkerma_point_mm = [{x_mm}, 0, 0]\n'
        )
        differences.append(
            skiagram.json("scale", project)["exposure"]["air_kerma_mgy"] / float(row["casim_uGy_per_mAs"]) - 1
        )
    worst = 100 * np.abs(differences).max()
    print(f"\n{len(differences)} points of the heel: kerma differs by at most {worst:.2f} %")
    assert len(differences) > 20
    assert np.abs(differences).max() < 0.03


@pytest.mark.usefixtures("scenes")
def test_standard_qualities_have_their_nominal_half_value_layers(skiagram):
    for row in rows("iec61267_nominal.csv"):
        ours = skiagram.json("spectrum", "--quality", row["quality"])["hvl1_mm_al"]
        # RQA beams have fixed filters, and their nominal values are rounded to 0.1 mm.
        nominal = float(row["hvl1_mm_Al"])
        print(row["quality"], f"{ours:.3f} against {nominal}")
        assert ours == pytest.approx(nominal, abs=0.05 + 0.02 * nominal if "RQA" in row["quality"] else 1e-4)
