"""Unpacks the reference phantoms into the form that users get them in."""

import gzip
import shutil
import tarfile
from pathlib import Path

import numpy as np
from support.decks import REFERENCE

PHANTOMS = REFERENCE / "reference/phantoms"


def unpack_dicom_sample(name: str, folder: Path) -> Path:
    with tarfile.open(PHANTOMS / "dicom.tar.xz") as archive:
        members = (member for member in archive if member.name.startswith(f"dicom/{name}/"))
        archive.extractall(folder, members, filter="data")
    return folder / "dicom" / name


def write_reference_adult(name: str, folder: Path) -> Path:
    """AM or AF as ICRP supplies it, with the voxels as text, 16 to a line."""
    for table in (PHANTOMS / "icrp110").glob(f"{name}_*.dat"):
        shutil.copyfile(table, folder / table.name)
    words = np.array([f"{number:4}" for number in range(256)], "S4")
    labels = gzip.decompress((PHANTOMS / f"icrp110/{name}.raw.gz").read_bytes())
    text = words[np.frombuffer(labels, np.uint8)].tobytes()
    file = folder / f"{name}.dat"
    file.write_bytes(b"\r\n".join(text[i : i + 64] for i in range(0, len(text), 64)))
    return file
