from pathlib import Path

import h5py
import numpy as np
import pytest

PRESETS = sorted((Path(__file__).parents[2] / "resources/presets").glob("*.toml"))

PROJECT = """
[source]
spectrum = "tube"
filters_mm = { Al = 2.5 }
[detector]
pixels = [24, 16]
image_mode = "expected"
correction = "log"
[sensor]
kind = "counting"
material = "silicon"
thickness_mm = 5
thresholds_kev = [10, 40]
[exposure]
scale = "mas"
mas = 2
[run]
histories = 2e4
[[bodies]]
name = "Slab"
[[meters]]
name = "=Chamber"
center_mm = [0, -100, 0]
diameter_mm = 50
"""


def test_there_are_six_presets():
    assert len(PRESETS) == 6


@pytest.mark.parametrize("preset", PRESETS, ids=lambda path: path.stem)
def test_a_preset_runs_without_warnings_and_names_its_sources(skiagram, preset):
    one_view = ["--set", "scan.last_view=0"] if "path =" in preset.read_text() else []
    reply = skiagram.json("run", preset, "--histories", 2e4, "--set", "detector.pixels=32,16", *one_view)
    assert reply["problems"] == []
    assert reply["exposure"]["mas"] > 0
    assert reply["dose_by_body"][0]["dose_mgy"] > 0
    assert "Assumed" in preset.read_text()


def test_a_result_is_scaled_anew_as_a_run_would_be(skiagram):
    (skiagram.folder / "p.toml").write_text(PROJECT)
    first = skiagram.json("run", "p.toml", "--out", "a")
    kerma = [
        "--set",
        "exposure.scale=air_kerma",
        "--set",
        f"exposure.air_kerma_mgy={5 * first['exposure']['air_kerma_mgy']}",
    ]
    scaled = skiagram.json("scale", "a/p.h5", *kerma, "--out", "scaled.h5")
    again = skiagram.json("run", "p.toml", *kerma, "--out", "b")
    assert scaled["exposure"]["mas"] == pytest.approx(10)
    assert scaled["meters"] == again["meters"]
    assert scaled["dose_by_body"][0]["dose_mgy"] == pytest.approx(5 * first["dose_by_body"][0]["dose_mgy"])
    with h5py.File(skiagram.folder / "scaled.h5") as ours, h5py.File(skiagram.folder / "b/p.h5") as theirs:
        for name in (
            "image/signal",
            "image/corrected",
            "image/bin2/signal",
            "image/total/mean",
            "exposure/photons",
        ):
            assert np.allclose(ours[name][()], theirs[name][()], rtol=1e-4, atol=1e-5), name
        assert ours["image/signal"].attrs["unit"] == "counts"
        assert np.allclose(
            ours["image/bin1/air"][()] + ours["image/bin2/air"][()], ours["image/air"][()], rtol=1e-4
        )

    assert "needs a new run" in skiagram("scale", "a/p.h5", "--set", "source.kv=90", status=2).stderr
    assert "already exists" in skiagram("scale", "a/p.h5", "--out", "scaled.h5", status=2).stderr


def test_scaling_warns_of_a_collimation_in_centimetres(skiagram, examples):
    preset = examples.parent / "resources/presets/ct.toml"
    assert "The beam is 43 mm wide" in skiagram("scale", preset, "--set", "exposure.collimation_mm=4").stderr


def test_a_written_spectrum_reads_back(skiagram):
    tube = skiagram.json("spectrum", "--anode", "mo", "--kv", 28, "--filter", "Mo:0.03", "--out", "s.csv")
    table = skiagram.json("spectrum", "s.csv")
    assert table["hvl1_mm_al"] == pytest.approx(tube["hvl1_mm_al"], rel=0.01)
    assert table["air_kerma_ugy_per_mas"] is None


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--kv", "450"], "import a spectrum"),
        (["--filter", "Al:-1"], "zero or more"),
        (["--filter", "Pb:40"], "billionth"),
        (["--filter", "Unobtainium:1"], "--filter"),
        (["--quality", "RQR11"], "--quality"),
    ],
)
def test_an_impossible_spectrum_is_refused(skiagram, options, words):
    assert words in skiagram("spectrum", *options, status=2).stderr


def test_a_shallow_anode_is_clamped_with_a_warning(skiagram):
    shallow = skiagram("spectrum", "--anode-angle", 1)
    assert "gets the spectrum of 3 degrees" in shallow.stderr
    assert shallow.stdout == skiagram("spectrum", "--anode-angle", 3).stdout
