"""Every public file loads with the figures of its SOURCES.md."""

import gzip
import shutil

import nibabel
import numpy as np
import pydicom
import pytest
from support.volumes import centroid, placed_values, write_nifti

LOSSLESS = [
    "LittleEndianImplicit",
    "LittleEndianExplicit",
    "BigEndianExplicit",
    "DeflatedExplicitVRLittleEndian",
    "RLELossless",
    "JPEG2000LosslessOnly",
    "JPEGLSLossless",
    "JPEGProcess14",
    "JPEGProcess14SV1",
]


@pytest.mark.parametrize("name", [*LOSSLESS, "JPEG2000", "JPEGLSLossy", "JPEGProcess2_4"])
def test_every_transfer_syntax_gives_the_same_slice(skiagram, dicom_samples, name):
    reply = skiagram.json("info", dicom_samples / f"transfer_syntaxes/{name}.dcm")
    assert reply["size"] == [512, 512, 1]
    # The lossy ones may move the mean by a step of the 12-bit one's 2 HU.
    assert reply["sum"] + 1024 * 512**2 == pytest.approx(19640763, abs=0 if name in LOSSLESS else 2 * 512**2)
    assert name not in LOSSLESS or (reply["min"], reply["max"]) == (-3024, 1378)


def test_a_series_with_no_endings_has_its_scan_in_its_tags(skiagram, dicom_samples):
    slices = [pydicom.dcmread(file) for file in (dicom_samples / "philips_phantom").iterdir()]
    reply = skiagram.json("info", dicom_samples / "philips_phantom")
    assert (reply["size"], reply["spacing_mm"][2]) == ([512, 512, 28], pytest.approx(5))
    assert reply["sum"] == sum(int(each.pixel_array.sum()) - 1024 * 512**2 for each in slices)
    assert (reply["kv"], reply["collimation_mm"], reply["pitch"], reply["current_ma"]) == (
        120,
        40,
        0.391,
        [54, 119],
    )
    assert reply["ctdi_vol_mgy"] == pytest.approx(np.mean([each.CTDIvol for each in slices]), rel=0.01)


def test_the_tilted_uneven_head_keeps_its_matter_in_its_place(skiagram, dicom_samples):
    folder = dicom_samples / "ge_head_tilt_uneven"
    reply = skiagram.json("info", folder)
    assert reply["slices"] == 28 and reply["min"] > -1100 and "tilted by 18.5 degrees" in reply["notes"][0]
    skiagram("convert", folder, "head.nii")
    values, points = placed_values(skiagram.folder / "head.nii")

    # Each original slice weighs as much as it is thick.
    slices = [pydicom.dcmread(file) for file in sorted(folder.iterdir())]
    across, down = np.reshape(slices[0].ImageOrientationPatient, (2, 3)).astype(float)
    corners = np.array([each.ImagePositionPatient for each in slices], float)
    row, column = np.indices((512, 512))[..., None] * float(slices[0].PixelSpacing[0])
    water = np.array([np.where(each.pixel_array == -1500, 0, each.pixel_array + 1000.0) for each in slices])
    water *= np.gradient(corners @ np.cross(across, down))[:, None, None]
    assert np.sum(values + 1000.0) * reply["spacing_mm"][2] == pytest.approx(water.sum(), rel=0.005)
    assert centroid(values + 1000.0, points) == pytest.approx(
        centroid(water, corners[:, None, None] + column * across + row * down), abs=0.3
    )


def test_the_enhanced_file_has_two_frames_and_a_warning_of_its_unit(skiagram, dicom_samples):
    file = dicom_samples / "enhanced_ct/eCT_Supplemental.dcm"
    reply = skiagram.json("info", file)
    assert reply["size"] == [512, 512, 2]
    assert reply["sum"] == int(pydicom.dcmread(file).pixel_array.sum()) - 2 * 1024 * 512**2
    assert "Check that they are CT numbers" in skiagram("info", file).stderr


def test_the_rotated_nifti_matches_nibabel(skiagram, phantoms):
    image = nibabel.load(phantoms / "nifti/CT_pitch.nii.gz")
    reply = skiagram.json("info", phantoms / "nifti/CT_pitch.nii.gz")
    affine = np.diag([-1, -1, 1, 1]) @ image.affine
    assert (reply["size"], reply["sum"]) == ([175, 248, 58], image.get_fdata().sum())
    assert np.reshape(reply["direction"], (3, 3)) * reply["spacing_mm"] == pytest.approx(affine[:3, :3])
    assert reply["origin_mm"] == pytest.approx(affine[:3, 3])


@pytest.mark.parametrize("ending", [".nrrd", "_gz.nrrd", ".nhdr", ".raw"])
def test_the_ball_has_its_voxels(skiagram, phantoms, ending):
    layout = ["--size", 30, "--spacing", 1, "--type", "int16"] if ending == ".raw" else []
    reply = skiagram.json("info", phantoms / f"nrrd/BallBinary30x30x30{ending}", *layout)
    assert (reply["size"], reply["max"], reply["sum"]) == ([30, 30, 30], 257, 14328 * 257)


@pytest.mark.parametrize(("name", "size"), [("p_1", [374, 448, 449]), ("pc_1_crop", [331, 539, 258])])
def test_a_victre_breast_loads_and_gets_its_tissues(skiagram, phantoms, name, size):
    labels = np.frombuffer(gzip.decompress((phantoms / f"victre/{name}.raw.gz").read_bytes()), np.uint8)
    reply = skiagram.json("info", phantoms / f"victre/{name}.mhd")
    assert (reply["size"], reply["spacing_mm"], reply["sum"]) == (size, [0.2] * 3, labels.sum())
    skiagram("convert", phantoms / f"victre/{name}.mhd", "breast.toml")
    rows = {
        row["name"]: row
        for row in skiagram.json("run", "breast.toml", "--histories", "1000", "--set", "detector.pixels=8,8")[
            "dose_by_body"
        ]
    }
    assert rows["Breast/Fat"]["mass_g"] == pytest.approx(np.sum(labels == 1) * 0.02**3 * 0.92)


@pytest.mark.parametrize(
    ("name", "size", "kg"), [("AM", [254, 127, 222], 72.99), ("AF", [299, 137, 348], 60.00)]
)
def test_the_reference_adults_have_their_masses(skiagram, reference_adults, phantoms, name, size, kg):
    reply = skiagram.json("info", reference_adults / f"{name}.dat")
    assert (reply["size"], round(reply["mass_kg"], 2)) == (size, kg)
    assert skiagram.json("info", phantoms / f"icrp110/{name}.mhd")["sum"] == reply["sum"]
    skiagram("convert", reference_adults / f"{name}.dat", "adult.toml")
    rows = skiagram.json("run", "adult.toml", "--histories", "1000", "--set", "detector.pixels=8,8")[
        "dose_by_body"
    ]
    assert round(rows[0]["mass_g"] / 1000, 2) == kg
    listed = np.genfromtxt(phantoms / f"icrp110/{name}_organs.csv", delimiter=",", skip_header=95, max_rows=1)
    assert next(row["mass_g"] for row in rows if row["name"].endswith("/Liver")) == pytest.approx(
        listed[-1], rel=0.01
    )


def test_a_reference_adult_names_the_table_that_it_lacks(skiagram, reference_adults):
    shutil.copy(reference_adults / "AM.dat", skiagram.folder)
    assert "AM_organs.dat: ICRP's table is missing" in skiagram("info", "AM.dat", status=2).stderr


@pytest.mark.parametrize(
    ("name", "triangles", "extent", "volume"),
    [
        ("featuretype.STL", 3476, [5, 2.5, 1.375], 11.6277),
        ("20mm-xyz-cube.stl", 260, [20, 20, 20], 7938.68),
        ("unit_sphere.STL", 1280, [2, 2, 2], 4.15274),
        ("angle_block.STL", 704, [1.339, 1, 1.352], 1.14552),
    ],
)
def test_closed_meshes_have_their_volumes(skiagram, phantoms, name, triangles, extent, volume):
    reply = skiagram.json("info", phantoms / "stl" / name)
    assert (reply["triangles"], reply["closed"]) == (triangles, True)
    assert (reply["extent"], reply["volume"]) == (
        pytest.approx(extent, rel=5e-4),
        pytest.approx(volume, rel=5e-6),
    )


def test_faces_that_point_the_wrong_way_are_mended(skiagram, phantoms):
    reply = skiagram.json("info", phantoms / "stl/multibody.stl")
    assert (reply["triangles"], reply["shells"], reply["closed"]) == (32, 2, True)
    assert reply["volume_as_wound"] == pytest.approx(0.00369775, rel=5e-6)
    # Both shells are convex, so each is the sum of its faces' pyramids, whichever way they are wound.
    solids = (phantoms / "stl/multibody.stl").read_text().split("endsolid")[:2]
    shells = [
        np.array([line.split()[1:] for line in text.splitlines() if "vertex" in line], float).reshape(
            -1, 3, 3
        )
        for text in solids
    ]
    assert reply["volume"] == pytest.approx(
        sum(np.abs(np.linalg.det(shell - shell.mean((0, 1)))).sum() / 6 for shell in shells)
    )


def test_the_open_teapot_says_where(skiagram, phantoms):
    reply = skiagram.json("info", phantoms / "stl/teapot.stl")
    assert (reply["triangles"], reply["closed"], reply["volume"]) == (894, False, None)
    assert reply["extent"] == pytest.approx([63.17, 39.31, 29.48], abs=0.005)
    message = skiagram("convert", phantoms / "stl/teapot.stl", "teapot.toml", status=2).stderr
    assert (
        "teapot.stl: The mesh is not closed" in message
        and "The largest is 27.5 across, at (0.6221, 0, 23)" in message
    )
    assert not (skiagram.folder / "teapot.toml").exists()


def test_schneider_s_tables_are_the_calibration(skiagram, phantoms):
    bins = np.genfromtxt(phantoms / "schneider2000_materials.csv", delimiter=",", skip_header=1)
    curve = np.genfromtxt(phantoms / "schneider2000_density.csv", delimiter=",", skip_header=1)
    ct_numbers = np.ravel([bins[:, 1], bins[:, 2] - 1], "F").astype(np.int16)
    write_nifti(skiagram.folder / "ct.nii", ct_numbers.reshape(1, 1, -1), steps=10 * np.eye(3))
    skiagram("convert", "ct.nii", "ct.toml")
    rows = skiagram.json("run", "ct.toml", "--histories", "100", "--set", "detector.pixels=8,8")[
        "dose_by_material"
    ]
    assert [row["mass_g"] for row in rows] == pytest.approx(
        np.interp(ct_numbers, *curve.T).reshape(-1, 2).sum(1)
    )
