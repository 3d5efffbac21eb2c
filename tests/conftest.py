import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from support.decks import REFERENCE, make_scenes
from support.phantoms import write_reference_adult

ROOT = Path(__file__).resolve().parents[1]


class Program:
    """Runs the command line in a folder of its own."""

    path = Path(os.environ.get("SKIAGRAM_PROGRAM", ROOT / "build/bin/skiagram")).resolve()

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=600, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)


def reference_folder(name):
    if not (REFERENCE / name).is_dir():
        assert "CI" not in os.environ, "CI needs the files in SKIAGRAM_REFERENCE_DIR"
        pytest.skip("SKIAGRAM_REFERENCE_DIR does not hold the reference files")
    return (REFERENCE / name).resolve()


@pytest.fixture
def skiagram(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Gives the path of a benchmark deck, written on first use."""
    reference_folder("benchmarks")
    folder = Path(os.environ.get("SKIAGRAM_SCENES") or tmp_path_factory.mktemp("scenes with spaces"))
    yield lambda name: make_scenes(folder, [name])[0]
    if "SKIAGRAM_SCENES" not in os.environ:
        for voxels in [*folder.glob("*.vox"), *folder.glob("*.raw")]:
            voxels.unlink()


@pytest.fixture(scope="session")
def phantoms():
    return reference_folder("reference/phantoms")


@pytest.fixture(scope="session")
def dicom_samples(phantoms, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with tarfile.open(phantoms / "dicom.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "dicom"


@pytest.fixture(scope="session")
def reference_adults(phantoms, tmp_path_factory):
    folder = tmp_path_factory.mktemp("icrp110")
    for name in ["AM", "AF"]:
        write_reference_adult(name, folder)
    return folder
