"""What is exported lies where its source does, and says nothing of the patient unless it must."""

import gzip
import zlib

import numpy as np
import pydicom
import pytest
from pypdf import PdfReader
from support import dicom
from support.dicom import Series
from support.volumes import READERS, centroid, placed_values, write_nifti

TILT = np.radians(-17)
MARKER = np.add(Series.centre, (21, -13, 17))
SERIES = {
    "supine": Series(),
    "prone": Series(across=(-1, 0, 0), down=(0, -1, 0), tags={"PatientPosition": "HFP"}),
    "feet first": Series(across=(-1, 0, 0), steps=Series.steps[::-1], tags={"PatientPosition": "FFS"}),
    "on the side": Series(across=(0, -1, 0), down=(1, 0, 0), tags={"PatientPosition": "HFDL"}),
    "tilted": Series(
        down=(0, np.cos(TILT), np.sin(TILT)), steps=(*np.arange(-57.0, 12, 3), *np.arange(11.0, 58, 2))
    ),
}

STUDY = """
source = { energy_kev = 600, output_ugy_per_mas = 50 }
detector = { size_mm = [150, 150], pixels = [96, 96], image_mode = "expected" }
exposure = { scale = "mas" }
dose = { grid = "volume" }
run = { histories = 1e6 }
bodies = [{name = "Patient", shape = "ct", file = "ct", center_mm = [4, 9, -6], rotation_deg = [10, -20, 35]}]
"""


def marker(points):
    """A soft-edged ball of bone in air."""
    return -1000 + 2500 * np.clip(0.5 + (11 - np.linalg.norm(points - MARKER, axis=-1)) / 6, 0, 1)


@pytest.mark.parametrize("name", SERIES)
def test_a_marker_keeps_its_place_in_every_format(skiagram, name):
    folder = skiagram.folder
    SERIES[name].write(folder / "ct", marker)
    # The body is moved and turned, which exports must undo. Hard photons give it an even dose.
    (folder / "study.toml").write_text(STUDY)
    skiagram("run", "study.toml", "--out", ".")

    for number, ending in enumerate(READERS):
        skiagram("convert", "ct", f"ct{number}{ending}")
        values, points = placed_values(folder / f"ct{number}{ending}")
        assert centroid(values + 1000.0, points) == pytest.approx(MARKER, abs=0.15), ending
    skiagram("convert", "study.h5", "density.nii", "--part", "density")
    _, places = placed_values(folder / "density.nii")
    assert np.allclose(places, placed_values(folder / "ct0.nii")[1], atol=1e-3)

    for number, ending in enumerate([*READERS, ".dcm"]):
        skiagram("convert", "study.h5", f"dose{number}{ending}")
        values, points = placed_values(folder / f"dose{number}{ending}")
        # Some 3000 deposits within 14 mm put the centre within 0.2 mm; attenuation and the voxels add 0.5.
        assert centroid(values, points) == pytest.approx(MARKER, abs=1.2), ending
        mean = np.sum(values, dtype=float) * (1000 if ending == ".dcm" else 1)
        assert mean == pytest.approx(placed_values(folder / "dose0.nii")[0].sum(dtype=float), rel=1e-5)

    skiagram("convert", "study.h5", "view.dcm", "--part", "primary")
    source = np.array(pydicom.dcmread(folder / "view.dcm").ImageComments.split()[-4:-1], float)
    for number, ending in enumerate([*READERS, ".dcm"]):
        skiagram("convert", "study.h5", f"view{number}{ending}", "--part", "primary")
        values, points = placed_values(folder / f"view{number}{ending}")
        ray = centroid(np.maximum(np.median(values) * 0.99 - values, 0), points) - source
        assert np.linalg.norm(np.cross(MARKER - source, ray)) / np.linalg.norm(ray) < 0.3, ending


def test_a_prone_patient_s_coarse_dose_has_the_right_origin(skiagram):
    write_nifti(
        skiagram.folder / "ct.nii",
        np.full((2, 512, 512), -500, np.int16),
        (250, 250, 0),
        np.diag([-0.97656, -0.97656, 2.07469]),
    )
    skiagram(
        "convert",
        "ct.nii",
        "ct.toml",
        "--set",
        "dose.grid=regular",
        "--set",
        "dose.spacing_mm=2.07469",
        "--set",
        "detector.pixels=8,8",
    )
    skiagram("run", "ct.toml", "--histories", "100", "--out", ".")
    skiagram("convert", "ct.h5", "dose.mhd")
    reply = skiagram.json("info", "dose.mhd")
    assert reply["origin_mm"] == pytest.approx([249.45, 249.45, 0], abs=0.005)
    assert reply["direction"] == pytest.approx([-1, 0, 0, 0, -1, 0, 0, 0, 1])


def all_text_of(path):
    data = path.read_bytes()
    if path.suffix == ".pdf":
        return data + "".join(page.extract_text() for page in PdfReader(path).pages).encode()
    return zlib.decompress(data, 47) if path.suffix == ".gz" else data


@pytest.fixture
def scanned(skiagram):
    tags = {
        "KVP": 100,
        "TotalCollimationWidth": 40,
        "SpiralPitchFactor": 1.5,
        "CTDIvol": 12,
        "BodyPartExamined": "HEAD",
    }
    Series(tags=tags).write(skiagram.folder / "ct", marker)
    ring = MARKER + 8 * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    dicom.write_structures(
        skiagram.folder / "ct/RS", {"=Rückenmark()": [np.add(ring, (0, 0, z)) for z in (-2, 1)]}
    )
    said = skiagram("convert", "ct", "out/study.toml", "--helical", "--labels", "ct/RS")
    ran = skiagram("run", "out/study.toml", "--histories", "2000", "--out", "out")
    return said.stdout + said.stderr + ran.stdout + ran.stderr


def test_only_dicom_exports_name_the_patient(skiagram, scanned):
    log = (
        scanned
        + skiagram("info", "ct").stdout
        + skiagram("info", "ct", "--json").stdout
        + skiagram("report", "out/study.h5", "--out", "out/report.pdf").stdout
    )
    for ending in READERS:
        skiagram("convert", "out/study.h5", f"out/dose{ending}")
        skiagram("convert", "ct", f"out/ct{ending}")
    skiagram("convert", "out/study.h5", "out/organs.csv")
    for secret in ["Quixote", "Zelda", *dicom.IDENTIFIERS.values()]:
        assert secret not in log
        assert [
            file.name for file in (skiagram.folder / "out").iterdir() if secret.encode() in all_text_of(file)
        ] == []

    files = (
        skiagram.json("convert", "out/study.h5", "dicom/dose.dcm")["files"]
        + skiagram.json("convert", "out/study.h5", "dicom/view.dcm", "--part", "image")["files"]
    )
    written = [pydicom.dcmread(skiagram.folder / file) for file in files]
    assert len(written) == 1 + skiagram.json("run", "out/study.toml", "--histories", "1")["views"]
    assert (
        len({each.SOPInstanceUID for each in written}) == len(written)
        and len({each.SeriesInstanceUID for each in written}) == 2
    )
    for each in written:
        assert (each.StudyInstanceUID, each.FrameOfReferenceUID) == (dicom.STUDY, dicom.FRAME)
        assert {key: str(each[key].value) for key in dicom.IDENTIFIERS} == dicom.IDENTIFIERS
    assert (written[0].Modality, written[0].DoseUnits, written[1].Modality) == ("RTDOSE", "GY", "RTIMAGE")


def test_rtdose_is_refused_once_the_folder_holds_another_patient(skiagram, scanned):
    Series(tags={"FrameOfReferenceUID": "2.25.77"}).write(skiagram.folder / "ct", marker)
    assert "no longer the CT" in skiagram("convert", "out/study.h5", "dose.dcm", status=2).stderr


def test_the_report_has_the_figures_and_says_what_it_is(skiagram, scanned):
    reply = skiagram.json("report", "out/study.h5", "--out", "report.pdf")
    pages = PdfReader(skiagram.folder / "report.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    for phrase in [
        "research software",
        "Patient/=Rückenmark()",
        f"{reply['dose_by_body'][1]['dose_mgy']:.4g}",
        "CTDIvol 12 mGy",
        "over-ranging",
        "bowtie",
        "kV: 100",
    ]:
        assert phrase in text
    assert str(skiagram.folder) not in text and sum(len(page.images) for page in pages) >= 4


def test_names_cannot_become_formulas(skiagram):
    (skiagram.folder / "p.toml").write_text(
        "".join(
            f"[[bodies]]\nname = '{name}'\ncenter_mm = [{x}, 0, 0]\n"
            for x, name in [(-100, '=1+"2"'), (0, "@x"), (100, " -3")]
        )
    )
    skiagram("run", "p.toml", "--histories", "1e4", "--out", ".")
    for part in ["organs", "histograms"]:
        skiagram("convert", "p.h5", f"{part}.csv", "--part", part)
        text = (skiagram.folder / f"{part}.csv").read_text()
        assert '"\'=1+""2""' in text and "\"'@x" in text and "\"' -3" in text


def test_nothing_is_replaced_and_what_is_lacking_is_named(skiagram, examples):
    skiagram("run", examples / "six_voxels.toml", "--histories", "1000", "--out", ".")
    (skiagram.folder / "dose.raw").write_text("mine")
    assert (
        "dose.raw: This file already exists"
        in skiagram("convert", "six_voxels.h5", "dose.mhd", status=2).stderr
    )
    for arguments, phrase in [
        (["dose.dcm"], "RTDOSE is in gray"),
        (["skin.ply"], "dose.skin"),
        (["t.csv", "--part", "tissues"], "ICRP 110"),
        (["x.docx"], "End the name in"),
        (["x.nii", "--part", "scater"], 'Did you mean "scatter"'),
        (["x.nii", "--view", "3"], "views 0 to 0"),
    ]:
        assert phrase in skiagram("convert", "six_voxels.h5", *arguments, status=2).stderr
    assert {file.name for file in skiagram.folder.iterdir()} == {
        "dose.raw",
        "six_voxels.h5",
        "six_voxels.png",
    }
    skiagram("convert", "six_voxels.h5", "DOSE.NII.GZ")
    assert gzip.decompress((skiagram.folder / "DOSE.NII.GZ").read_bytes())[344:347] == b"n+1"
