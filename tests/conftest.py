import json
import os
import subprocess
from pathlib import Path

import pytest
from support.decks import REFERENCE, make_scenes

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


@pytest.fixture
def skiagram(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Gives the path of a benchmark deck, written on first use."""
    if not (REFERENCE / "benchmarks").is_dir():
        assert "CI" not in os.environ, "CI needs the files in SKIAGRAM_REFERENCE_DIR"
        pytest.skip("SKIAGRAM_REFERENCE_DIR does not hold the reference files")
    folder = Path(os.environ.get("SKIAGRAM_SCENES") or tmp_path_factory.mktemp("scenes with spaces"))
    yield lambda name: make_scenes(folder, [name])[0]
    if "SKIAGRAM_SCENES" not in os.environ:
        for voxels in [*folder.glob("*.vox"), *folder.glob("*.raw")]:
            voxels.unlink()
