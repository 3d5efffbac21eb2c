"""Reads exported volumes without ITK, as values with the LPS centre of each voxel."""

from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import tifffile
from numpy.typing import ArrayLike, NDArray
from support import dicom
from support.decks import Array
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

Placed = tuple[NDArray[Any], Array]

TYPES = {"MET_FLOAT": "<f4", "MET_SHORT": "<i2", "MET_UCHAR": "u1", "float": "<f4", "short": "<i2"}


def numbers(text: str) -> Array:
    return np.array(text.translate(str.maketrans("(),", "   ")).split(), float)


def on_grid(values: NDArray[Any], origin: Array, steps: Array) -> Placed:
    """`values` are by z, y and x, and `steps` has a row for each of x, y and z."""
    return values, origin + np.moveaxis(np.indices(values.shape)[::-1], 0, -1) @ steps


def from_nifti(path: Path) -> Placed:
    image: Any = nibabel.load(path)
    assert np.allclose(image.get_qform(), image.get_sform(), atol=2e-3)
    affine = np.diag([-1, -1, 1, 1]) @ image.affine
    return on_grid(np.asarray(image.dataobj).T, affine[:3, 3], affine[:3, :3].T)


def from_nrrd(path: Path) -> Placed:
    head, data = path.read_bytes().split(b"\n\n", 1)
    fields = dict(line.split(": ", 1) for line in head.decode().splitlines() if ": " in line)
    assert (fields["space"], fields["encoding"]) == ("left-posterior-superior", "raw")
    values = np.frombuffer(data, TYPES[fields["type"]]).reshape(numbers(fields["sizes"]).astype(int)[::-1])
    return on_grid(values, numbers(fields["space origin"]), numbers(fields["space directions"]).reshape(3, 3))


def from_metaimage(path: Path) -> Placed:
    fields = dict(line.split(" = ", 1) for line in path.read_text().splitlines())
    assert fields["CompressedData"] == "False"
    values = np.fromfile(path.parent / fields["ElementDataFile"], TYPES[fields["ElementType"]])
    steps = numbers(fields["TransformMatrix"]).reshape(3, 3) * numbers(fields["ElementSpacing"])[:, None]
    return on_grid(
        values.reshape(numbers(fields["DimSize"]).astype(int)[::-1]), numbers(fields["Offset"]), steps
    )


def from_tiff(path: Path) -> Placed:
    with tifffile.TiffFile(path) as tiff:
        page, fields = tiff.pages[0], tiff.imagej_metadata
        assert fields is not None
        spacing = np.array([*np.reciprocal(page.get_resolution(), dtype=float), fields["spacing"]])
        values = np.array([each.asarray() for each in tiff.pages])
    return on_grid(
        values, numbers(fields["origin_lps_mm"]), numbers(fields["axes_lps"]).reshape(3, 3) * spacing[:, None]
    )


def from_vtk(path: Path) -> Placed:
    reader = vtkXMLImageDataReader() if path.suffix == ".vti" else vtkDataSetReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    points = [data.GetPoint(number) for number in range(data.GetNumberOfPoints())]
    values = vtk_to_numpy(data.GetPointData().GetScalars())  # type: ignore[no-untyped-call]
    return values, np.array(points)


READERS = {
    ".nii": from_nifti,
    ".nii.gz": from_nifti,
    ".nrrd": from_nrrd,
    ".mhd": from_metaimage,
    ".tif": from_tiff,
    ".vti": from_vtk,
    ".vtk": from_vtk,
}


def placed_values(path: Path) -> Placed:
    return (READERS | {".dcm": dicom.placed_values})["".join(path.suffixes)](path)


def centroid(weights: NDArray[Any], points: Array) -> Array:
    return np.asarray(np.ravel(weights) @ points.reshape(-1, 3) / np.sum(weights, dtype=float))


def write_nifti(
    path: Path,
    values: NDArray[Any],
    origin: ArrayLike = (0, 0, 0),
    steps: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
) -> Path:
    affine = np.eye(4)
    affine[:3, :3], affine[:3, 3] = np.transpose(steps), origin
    ras = np.diag([-1, -1, 1, 1]) @ affine
    nibabel.Nifti1Image(values.T, ras, dtype=values.dtype).to_filename(path)  # type: ignore[no-untyped-call]
    return path
