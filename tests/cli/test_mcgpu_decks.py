import gzip
import re
import shutil

import h5py
import numpy as np
import pytest

WATER = "materials/water__5-120keV.mcgpu.gz"


@pytest.fixture
def deck(skiagram, scenes):
    """The six-voxel deck and its files in the program's folder, cut down to a short run."""
    original = scenes("six_voxels")
    shutil.copytree(original.parent / "spectra", skiagram.folder / "spectra")
    (skiagram.folder / "materials").mkdir()
    for name in ("six_voxels.vox", WATER, "materials/bone_ICRP110__5-120keV.mcgpu.gz"):
        shutil.copy(original.parent / name, skiagram.folder / name)
    copy = skiagram.folder / "deck.in"
    copy.write_text(original.read_text().replace("1e9", "1e5").replace("300 300", "30 20"))
    return copy


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def image_of(skiagram, deck):
    skiagram(deck)
    return (skiagram.folder / "six_voxels_image.dat.raw").read_bytes()


def test_outputs_have_mcgpus_names_and_layouts(skiagram, deck):
    assert "[MAT]  [DOSE eV/g/hist]" in skiagram("deck.in").stdout
    planes = np.fromfile(skiagram.folder / "six_voxels_image.dat.raw", np.float32).reshape(5, 600)
    text = (skiagram.folder / "six_voxels_image.dat").read_text().splitlines()
    assert [line.startswith("#") for line in text[:19]] == [True] * 18 + [False]
    assert text[18 + 30] == ""
    assert np.allclose(np.loadtxt(text).T, planes[1:], atol=1e-8)
    assert np.allclose(planes[1:].sum(axis=0), planes[0])

    dose = np.fromfile(skiagram.folder / "six_voxels_dose.dat.raw", np.float32)
    percent = np.fromfile(skiagram.folder / "six_voxels_dose.dat_PercentRelError2sigma.raw", np.float32)
    dose_text = (skiagram.folder / "six_voxels_dose.dat").read_text().splitlines()
    assert [line.startswith("#") for line in dose_text[:36]] == [True] * 35 + [False]
    upper_slice = np.loadtxt(skiagram.folder / "six_voxels_dose.dat")
    assert np.allclose(upper_slice, np.column_stack([dose, dose * percent / 100])[3:], atol=2e-6)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda text: re.sub(r" # .*", "", text), id="bare names"),
        pytest.param(lambda text: re.sub(r" # .*", "", text).replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: re.sub(r"(?m)^[^#].*", lambda m: m[0].replace(" ", "\t"), text), id="tabs"),
        pytest.param(
            lambda text: "\ufeffA title\n" + text.replace("\n", "\n  \n").rstrip(), id="title, blanks"
        ),
        pytest.param(lambda text: text.replace("SECTION", "Section").replace("YES", "yes"), id="letter case"),
        pytest.param(lambda text: text.replace("materials/", "my materials/"), id="folder with spaces"),
        pytest.param(
            lambda text: text.replace(".vox", ".vox.gz").replace(WATER, "water.mcgpu"), id="gzip or not"
        ),
    ],
)
def test_a_deck_as_people_type_it_gives_the_same_image(skiagram, deck, change):
    folder = skiagram.folder
    shutil.copytree(folder / "materials", folder / "my materials")
    (folder / "six_voxels.vox.gz").write_bytes(gzip.compress((folder / "six_voxels.vox").read_bytes()))
    (folder / "water.mcgpu").write_bytes(gzip.decompress((folder / WATER).read_bytes()))
    clean = image_of(skiagram, deck)
    deck.write_text(change(deck.read_text()))
    assert image_of(skiagram, deck) == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("deck.in", "15 -45 15", "15 -45", "deck.in:9: A number is missing"),
        ("deck.in", "90 90", "90,5 90", "a point for decimals"),
        ("deck.in", "90 90", "-90 90", "deck.in:15: -900 is not allowed"),
        ("deck.in", "90keV.spc", "80keV.spc", 'deck.in:8: There is no file "spectra/80keV.spc"'),
        ("deck.in", "v.2011-07-12", "v.2009-01-01", "v.2011-07-12"),
        ("deck.in", "YES", "maybe", "Write YES or NO"),
        ("deck.in", "1 3\n", "4 9\n", "outside the body's 3 x 1 x 2 voxels"),
        ("deck.in", "six_voxels_image.dat", "six_voxels.vox", "one of the deck's own inputs"),
        (
            "spectra/90keV.spc",
            "90001 -1",
            "90001 1",
            "90keV.spc:3: The file ends before the row with a negative",
        ),
        ("spectra/90keV.spc", "90001", "130000", "has data from 5 to 120 keV"),
        ("six_voxels.vox", "02 1.0", "03 1.0", "use material 3, but the list has only 2"),
    ],
)
def test_a_broken_file_is_named_with_its_place(skiagram, deck, file, old, new, message):
    edit(skiagram.folder / file, old, new)
    assert message in skiagram("deck.in", status=2).stderr
    assert not any(skiagram.folder.glob("*.dat*"))


def test_a_truncated_material_is_named(skiagram, deck):
    water = skiagram.folder / WATER
    whole = water.read_bytes()
    water.write_bytes(whole[:100_000])
    assert "mcgpu.gz: The compressed data are damaged" in skiagram("deck.in", status=2).stderr
    water.write_bytes(b"\n".join(gzip.decompress(whole).split(b"\n")[:500]))
    assert "mcgpu.gz:500: The file ends before" in skiagram("deck.in", status=2).stderr


def test_a_converted_deck_gives_the_same_numbers(skiagram, deck):
    expected = np.frombuffer(image_of(skiagram, deck), np.float32).reshape(5, 20, 30)[0]
    skiagram("convert", "deck.in", "projects/deck.toml")
    assert "already exists" in skiagram("convert", "deck.in", "projects/deck.toml", status=2).stderr
    with h5py.File(skiagram.folder / skiagram.json("run", "projects/deck.toml")["files"][0]) as result:
        assert np.allclose(result["image/total/mean"][0] * 1e5, expected, rtol=1e-6)


def test_a_scan_skips_views_outside_the_angles_of_interest(skiagram, deck):
    edit(deck, "\n1\n360.0\n0 3600\n100\n0\n", "\n8\n45\n300 410\n50\n1\n")
    files = skiagram.json("run", "deck.in", "--out", "out")["files"]
    assert [name for name in files if "image" in name and name.endswith(".raw")] == [
        f"out/six_voxels_image.dat_000{view}.raw" for view in (1, 2, 3)
    ]
    header = (skiagram.folder / "out/six_voxels_image.dat_0002").read_text()
    assert "angle from X axis = 360.000000" in header
    assert "Focal spot position = (65.00000000,5.00000000,17.00000000)" in header


def test_none_of_mcgpus_caps_apply(skiagram, deck):
    bins = "".join(f"{20000 + 10 * i} 1\n" for i in range(5000))
    (skiagram.folder / "spectra/90keV.spc").write_text(bins + "70000 -1\n")
    deck.write_text(deck.read_text() + f"{WATER}\n" * 98)
    edit(skiagram.folder / "six_voxels.vox", "02 1.0", "100 1.0")
    edit(deck, "\n1\n360.0\n0 3600\n100\n", "\n3000\n0.12\n0 3600\n50\n")
    reply = skiagram.json("run", "deck.in", "--histories", "10")
    assert (reply["views"], reply["dose_by_material"][-1]["name"]) == (3000, "100 water")
