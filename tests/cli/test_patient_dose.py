"""Organs, calibration, the scan from the tags, and the figures that are reported for a patient."""

import csv

import h5py
import numpy as np
import pytest
import tomllib
from support.dicom import Series, write_structures
from support.volumes import placed_values, write_nifti

CENTRE = np.array(Series.centre)
SCAN = {"KVP": 120, "TotalCollimationWidth": 20, "SpiralPitchFactor": 1.25, "CTDIvol": 10}
QUICK = ["--histories", "100", "--set", "detector.pixels=8,8"]


def cylinder(points):
    """Water, 100 mm across, with a lung of 40 mm, above a thin couch."""
    x, y, _ = np.moveaxis(points - CENTRE, -1, 0)
    return np.select(
        [np.hypot(x - 15, y) < 20, np.hypot(x, y) < 50, np.abs(y - 66) < 2], [-800, 0, 200], -1000
    )


def rows_of(reply):
    return {row["name"].removeprefix("Patient/"): row for row in reply["dose_by_body"]}


def square(half, z, x=0):
    return np.add(
        CENTRE, [(x - half, -half, z), (x + half, -half, z), (x + half, half, z), (x - half, half, z)]
    )


def water_g(mm3):
    return mm3 / 1000 * np.interp(0, [-97, 14], [0.930486, 1.03])


def test_structures_may_overlap_and_have_holes(skiagram):
    Series().write(skiagram.folder / "ct", lambda points: points[..., 0] * 0)
    structures = {
        "Body": [square(40, z) for z in Series.steps],
        "Tube": [square(half, z) for z in (0, 3, 6) for half in (20, 10)],
        "Pair": [square(10, z, x=30) for z in (-30, -27, 27, 30)],
        "Elsewhere": [square(10, 0, x=500)],
    }
    write_structures(skiagram.folder / "rs.dcm", structures)
    skiagram("convert", "ct", "p.toml", "--labels", "rs.dcm")
    reply = skiagram.json("run", "p.toml", *QUICK)
    rows = rows_of(reply)
    assert {name: rows[name]["mass_g"] for name in ["Body", "Tube", "Pair"]} == pytest.approx(
        {"Body": water_g(80**2 * 117), "Tube": water_g(1200 * 9), "Pair": water_g(400 * 12)}
    )
    assert rows["Body"]["cut_off_by_image"] and not rows["Tube"]["cut_off_by_image"]
    assert any(
        '"Elsewhere" holds the centre of no voxel' in problem["message"] for problem in reply["problems"]
    )
    write_structures(skiagram.folder / "rs.dcm", structures, frame="2.25.9")
    assert 'rs.dcm: "Body" was drawn in another frame' in skiagram("run", "p.toml", status=2).stderr


def test_labels_on_another_grid_get_their_mass_dose_cover_and_histogram(skiagram):
    folder = skiagram.folder
    Series().write(folder / "ct", lambda points: points[..., 0] * 0)
    labels = np.zeros((20, 30, 4), np.uint16)
    labels[5:15, :, 0], labels[5:15, :, 3] = 1, 300
    # Along y first, then z downwards, then x.
    write_nifti(
        folder / "labels.nii.gz", labels, np.add(CENTRE, (-38, -15, 42)), [[0, 10, 0], [0, 0, -3], [4, 0, 0]]
    )
    (folder / "labels.csv").write_text("label,name\n1,Front | Both\n300,Back | Both\n")
    skiagram("convert", "ct", "p.toml", "--labels", "labels.nii.gz", "--label-table", "labels.csv")
    # Far away, so that the field's edges are all but parallel: it lights the upper 43.5 of the organs' 90 mm.
    far = [
        "source.position_mm=0,-20000,0",
        "detector.distance_mm=20100",
        "source.field=size",
        "source.field_mm=200,100.5",
        "source.field_offset_mm=0,50.25",
        "detector.image_mode=exposure",
        "dose.spacing_mm=0",
    ]
    rows = rows_of(
        skiagram.json(
            "run", "p.toml", "--histories", "3e6", "--out", ".", *(f"--set={setting}" for setting in far)
        )
    )
    assert (rows["Front"]["mass_g"], rows["Both"]["mass_g"]) == pytest.approx(
        (water_g(40 * 10 * 90), water_g(40 * 20 * 90))
    )
    assert rows["Front"]["covered_fraction"] == pytest.approx(43.5 / 90, abs=0.02)

    skiagram("convert", "p.h5", "dose.nii")
    skiagram("convert", "p.h5", "dvh.csv", "--part", "histograms")
    dose, points = placed_values(folder / "dose.nii")
    x, y, z = np.moveaxis(points - CENTRE, -1, 0)
    front = dose[(np.abs(x) < 20) & (np.abs(y + 15) < 5) & (np.abs(z + 1.5) < 45)]
    assert rows["Front"]["dose_mgy"] == pytest.approx(front.mean(), rel=1e-4)
    with (folder / "dvh.csv").open() as file:
        histogram = [float(row["Patient/Front (mGy)"]) for row in csv.DictReader(file)]
    assert [np.mean(front >= histogram[percent]) for percent in (10, 40, 70)] == pytest.approx(
        [0.1, 0.4, 0.7], abs=0.01
    )

    write_nifti(folder / "labels.nii.gz", labels)
    assert (
        "labels.nii.gz: None of its organs lies within the CT" in skiagram("run", "p.toml", status=2).stderr
    )


def test_many_organs_of_many_ct_numbers_keep_their_masses(skiagram):
    ct = np.random.default_rng(2).integers(120, 1600, (100, 60, 60)).astype(np.int16)
    ct[0, 0, 0] = -1000
    write_nifti(skiagram.folder / "ct.nii", ct)
    write_nifti(
        skiagram.folder / "labels.nii",
        np.broadcast_to(np.arange(100, dtype=np.uint8)[:, None, None], ct.shape),
    )
    skiagram("convert", "ct.nii", "p.toml", "--labels", "labels.nii")
    rows = rows_of(skiagram.json("run", "p.toml", *QUICK))
    expected = np.interp(ct, [101, 1600], [1.0762, 1.9642]).sum((1, 2)) / 1000
    assert [rows[f"Label {label}"]["mass_g"] for label in range(1, 100)] == pytest.approx(expected[1:])


def as_spreadsheets_save(rows):
    """The same table in each of the ways that people save one."""

    def text(separator=",", decimal=".", heading=str, above="", between="", end="\n"):
        def cell(value):
            return (
                str(value).replace(".", decimal)
                if isinstance(value, float)
                else f'"{value}"'
                if separator in str(value)
                else str(value)
            )

        lines = [separator.join(map(cell, row)) for row in [map(heading, rows[0]), *rows[1:]]]
        return above + (end + between).join(lines) + end

    title = "Site 2: label, HU and primary angle"
    return [
        text(),
        text(";", ","),
        text("\t"),
        "\ufeff" + text(end="\r\n"),
        text(between=",,\n", above="\n"),
        text(above=f'"{title}",,\n\n'),
        text(heading=str.upper),
        "\ufeff" + text(";", ",", str.title, f"{title};;\r\n;;\r\n", ";;\r\n", "\r\n"),
    ]


def results_of_each(skiagram, rows, read):
    found = []
    for text in as_spreadsheets_save(rows):
        (skiagram.folder / "table.csv").write_bytes(text.encode())
        found.append(read(skiagram.json("run", "p.toml", *QUICK)))
    assert found == [found[0]] * len(found)
    return found[0]


def test_label_tables_are_read_however_they_were_saved(skiagram):
    write_nifti(skiagram.folder / "v.nii", np.array([[[0, 1, 7]]], np.uint8), steps=10 * np.eye(3))
    (skiagram.folder / "p.toml").write_text(
        "[[bodies]]\nname = 'B'\nshape = 'voxels'\nfile = 'v.nii'\nlabel_table = 'table.csv'\n"
    )
    rows = [
        ["label", "name", "material", "density_g_cm3"],
        [1, "Rib #3, St. Jörg", "cortical bone", 1.5],
        [7, "Liver", "liver", ""],
    ]
    masses = results_of_each(
        skiagram, rows, lambda reply: {row["name"]: row["mass_g"] for row in reply["dose_by_body"]}
    )
    assert masses["B/Rib #3, St. Jörg"] == pytest.approx(1.5) and masses["B/Liver"] == pytest.approx(1.06)
    for table, phrase in [
        ("label,name\n1,a\n1,b\n", ":3: Label 1 is listed twice"),
        ("label,name\n1.5,a\n", ":2: 1.5 is not a label"),
        ("label,name,density\n1,a,1050\n", "not a density"),
    ]:
        (skiagram.folder / "table.csv").write_text(table)
        assert phrase in skiagram("run", "p.toml", status=2).stderr


def test_curves_are_read_however_they_were_saved(skiagram):
    write_nifti(
        skiagram.folder / "v.nii", np.array([[[-1000, -500, 750, 4000]]], np.int16), steps=10 * np.eye(3)
    )
    (skiagram.folder / "p.toml").write_text(
        "[calibration]\nkind = 'file'\nfile = 'table.csv'\n[[bodies]]\nname = 'B'\nshape = 'ct'\n"
        "file = 'v.nii'\n"
    )
    rows = [
        ["hu", "density_g_cm3", "material"],
        [-1000, 0.001, "air"],
        [-600, 0.4, "water"],
        [0, 1.0, ""],
        [1500, 2.0, ""],
        [3500, 4.5, "titanium"],
    ]

    def masses(reply):
        return {row["name"]: row["mass_g"] for row in reply["dose_by_material"]}

    assert results_of_each(skiagram, rows, masses) == pytest.approx(
        {"air": 0.001, "water": 0.5 + 1.5, "titanium": 4.5}
    )
    assert results_of_each(skiagram, [row[:2] for row in rows], masses) == pytest.approx(
        {"CT air": 0.001, "CT lung": 0.5, "CT bone 8": 1.5, "CT bone 15": 4.5}
    )
    (skiagram.folder / "table.csv").write_text("HU,relative electron density\n-1000,0\n0,1\n")
    assert "mass density" in skiagram("run", "p.toml", status=2).stderr


def test_events_are_read_however_they_were_saved(skiagram):
    (skiagram.folder / "p.toml").write_text(
        "[source]\nspectrum = 'tube'\n[scan]\npath = 'poses'\nposes_file = 'table.csv'\n[exposure]\n"
        "scale = 'events'\n"
    )
    rows = [
        [
            "type",
            "primary_deg",
            "kv",
            "copper_mm",
            "air_kerma_gy",
            "distance_source_to_detector_cm",
            "field_area_m2",
        ],
        ["Fluoro, low", -12.5, 70, 0.3, 0.125, 110, 0.04],
        ["None", 0, 70, 0.3, 0, 110, 0.04],
        ["Run", 30, 92.5, 0.1, 0.5, 120.5, 0.0225],
    ]
    assert results_of_each(skiagram, rows, lambda reply: reply["exposure"] | {"views": reply["views"]})[
        "air_kerma_mgy"
    ] == pytest.approx(625)
    for table, phrase in [
        ("primary_deg,air_kerma\n0,1\n", "has no unit"),
        ("primary_deg,air_kerma_mgy,table_height_mm\n0,1,5\n", "not understood"),
        ("primary_deg,kv\n0,80\n", "no events"),
        ("primary_deg,air_kerma_mgy,cran_caud_deg\n0,1,5\n", "not understood"),
        ("primary_deg,Cumulative air kerma (mGy)\n0,500\n0,1000\n", "running sum"),
        ("event,primary_deg,air_kerma_mgy\n#1,0,500\n2,0,500\n", "table.csv:2: This row starts with"),
        (
            "event,primary_deg,air_kerma_mgy\nPA,0,500\nTotal,0,500\n",
            "table.csv:3: This row looks like a sum",
        ),
        ("primary_deg;air_kerma_mgy\n0;1.150\n10;640\n", "thousands or decimals"),
    ]:
        (skiagram.folder / "table.csv").write_text(table)
        assert phrase in skiagram("run", "p.toml", status=2).stderr


def test_an_event_that_misses_the_patient_is_pointed_out(skiagram, examples):
    (skiagram.folder / "t.csv").write_text("primary_deg,air_kerma_mgy,table_x_mm\n0,1,0\n0,1,900\n")
    reply = skiagram.json("check", examples / "skin_dose.toml", "--set", "scan.poses_file=t.csv")
    assert any('misses "Chest" in view 1,' in problem["message"] for problem in reply["problems"])


def test_a_stretch_of_a_series_has_its_own_ctdi_vol(skiagram):
    def modulated(dataset, step):
        dataset.CTDIvol = 30 if step > 0 else 10

    Series(tags=SCAN).write(skiagram.folder / "ct", cylinder, modulated)
    for name, stretch, mgy in [("upper.toml", "10,40", 30), ("lower.toml", "-40,-10", 10)]:
        skiagram("convert", "ct", name, "--helical", "--ctdi-phantom", "body", "--range", stretch)
        exposure = tomllib.loads((skiagram.folder / name).read_text())["exposure"]
        assert exposure.get("ctdi_vol_mgy", 10) == pytest.approx(mgy)


def test_a_scan_takes_what_the_tags_say_and_asks_for_the_rest(skiagram):
    def modulated(dataset, step):
        dataset.XRayTubeCurrent = 300 if step > 0 else 100

    Series(
        across=(-1, 0, 0),
        down=(0, -1, 0),
        steps=Series.steps[::-1],
        tags={"KVP": 100, "PatientPosition": "FFP"},
    ).write(skiagram.folder / "ct", cylinder, modulated)
    assert (
        "Give --collimation, --pitch, --ctdi-vol, --ctdi-phantom"
        in skiagram("convert", "ct", "p.toml", "--helical", status=2).stderr
    )
    skiagram(
        "convert",
        "ct",
        "p.toml",
        "--helical",
        "--collimation",
        10,
        "--pitch",
        1,
        "--ctdi-vol",
        8,
        "--ctdi-phantom",
        "body",
    )
    project = tomllib.loads((skiagram.folder / "p.toml").read_text())
    scan, source = project["scan"], project["source"]
    assert (source["kv"], source["position_mm"][1] > 0, scan["feed_mm"] * 360 / scan["step_deg"]) == (
        100,
        True,
        pytest.approx(-10),
    )
    skiagram("run", "p.toml", "--histories", "2000", "--out", ".")
    skiagram("convert", "p.h5", "dose.nii")
    dose, points = placed_values(skiagram.folder / "dose.nii")
    upper, lower = (dose[np.abs(points[..., 2] - CENTRE[2] - z) < 15].sum() for z in (31.5, -31.5))
    assert 2 < upper / lower < 3


def test_dlp_diameter_and_ssde(skiagram):
    Series(size=(256, 288), spacing=(0.5, 0.5), tags=SCAN).write(skiagram.folder / "ct", cylinder)
    skiagram("convert", "ct", "p.toml", "--helical", "--ctdi-phantom", "body", "--range", "-30,20")
    reply = skiagram.json("run", "p.toml", "--histories", "100", "--out", ".")
    diameter_cm = 2 * np.sqrt(5**2 - 0.8 * 2**2)
    assert reply["exposure"]["dlp_mgy_cm"] == pytest.approx(10 * (5 + 2.5))
    assert reply["patient"]["water_equivalent_diameter_mm"] == pytest.approx(10 * diameter_cm, rel=0.002)
    for phantom, factor, fall in [
        ("body", 3.704369, 0.03671937),
        ("head", 1.9852, 0.0486),
        ("child_body", 1.874799, 0.03871313),
    ]:
        scaled = skiagram.json("scale", "p.h5", "--set", f"exposure.ctdi_phantom={phantom}")
        assert scaled["patient"]["ssde_mgy"] == pytest.approx(
            10 * factor * np.exp(-fall * diameter_cm), rel=0.002
        )
    assert skiagram.json("report", "p.h5")["patient"] == reply["patient"]


def run_adult(skiagram, adults, name, kev, side, histories):
    """A broad beam from 90 m, in vacuum. Returns the photons a cm2."""
    (skiagram.folder / f"{name}.toml").write_text(
        f"surroundings = 'vacuum'\n[source]\nenergy_kev = {kev}\nposition_mm = [0, {-90000 * side}, 0]\n"
        f"direction = [0, {side}, 0]\nfield = 'size'\nfield_mm = [560, 1800]\n"
        "[detector]\ndistance_mm = 90500\npixels = [1, 1]\n[dose]\ngrid = 'none'\n[[bodies]]\n"
        f"name = 'Adult'\nshape = 'icrp110'\nfile = '{adults / name}.dat'\n"
    )
    reply = skiagram.json("run", f"{name}.toml", "--histories", histories, "--out", ".")
    return reply, (90500 / 90000) ** 2 / (56 * 180)


# Effective dose per fluence in pSv cm2, from table A.1 of ICRP Publication 116.
@pytest.mark.parametrize(
    ("kev", "side", "published"), [(30, 1, 0.313), (60, 1, 0.390), (100, 1, 0.519), (60, -1, 0.242)]
)
def test_effective_dose_matches_icrp_116(skiagram, reference_adults, kev, side, published):
    for name in ["AM", "AF"]:
        reply, fluence = run_adult(skiagram, reference_adults, name, kev, side, "3e6")
    assert list(reply["patient"]) == ["weighted_dose_female_msv"]
    assert sum(tissue["weight"] for tissue in reply["dose_by_tissue"]["female"]) == pytest.approx(1)
    with h5py.File(skiagram.folder / "AF.h5") as result:
        error = result["dose/tissues/weighted/error"][0] / result["dose/tissues/weighted/mean"][0]
    effective = skiagram.json("report", "AM.h5", "AF.h5")["patient"]["effective_dose_msv"] * 1e9 / fluence
    # ICRP's own figures are smoothed means of several codes, which differ by about 1 %.
    assert effective == pytest.approx(published, rel=0.01 + 3 * error)
    assert "Both results are of the male phantom" in skiagram("report", "AM.h5", "AM.h5", status=2).stderr
