"""Writes CT series and structure sets with pydicom, which shares no code with the program's readers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import CTImageStorage, EnhancedCTImageStorage, ExplicitVRLittleEndian, RTStructureSetStorage
from support.decks import Array

CtNumbers = Callable[[Array], Array]
Numbers = tuple[float, ...]

IDENTIFIERS = {"PatientName": "Quixote^Zelda", "PatientID": "MRN-7741-ZQ", "PatientBirthDate": "19370614"}
STUDY, FRAME = "2.25.1001", "2.25.1002"


def item(**tags: Any) -> Dataset:
    dataset = Dataset()
    for keyword, value in tags.items():
        setattr(dataset, keyword, value)
    return dataset


def save(dataset: Dataset, path: Path) -> Path:
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, enforce_file_format=True)
    return path


def decimals(values: Iterable[float]) -> list[str]:
    return [f"{value:.9g}" for value in values]


@dataclass
class Series:
    """Slices that are centred on `centre` plus each step along z, as a table moves."""

    size: tuple[int, int] = (64, 56)
    spacing: Numbers = (2.0, 2.5)
    across: Numbers = (1, 0, 0)
    down: Numbers = (0, 1, 0)
    steps: Numbers = tuple(np.arange(-57.0, 58, 3))
    centre: Numbers = (30.0, -120.0, 410.0)
    number: int = 3
    tags: dict[str, Any] = field(default_factory=dict)

    def corner(self, step: float) -> Array:
        across, down = np.multiply(self.across, self.spacing[0]), np.multiply(self.down, self.spacing[1])
        return np.asarray(
            np.add(self.centre, (0, 0, step))
            - across * (self.size[0] - 1) / 2
            - down * (self.size[1] - 1) / 2
        )

    def points(self, step: float) -> Array:
        """The centres of a slice's pixels, by row and column."""
        row, column = np.mgrid[: self.size[1], : self.size[0]][..., None]
        return np.asarray(
            self.corner(step)
            + column * self.spacing[0] * np.array(self.across)
            + row * self.spacing[1] * np.array(self.down)
        )

    def header(self, instance: int) -> Dataset:
        common = {
            "SOPClassUID": CTImageStorage,
            "SOPInstanceUID": f"2.25.{self.number}00{instance}",
            "Modality": "CT",
            "ImageType": ["ORIGINAL", "PRIMARY", "AXIAL"],
            "StudyInstanceUID": STUDY,
            "FrameOfReferenceUID": FRAME,
            "SeriesInstanceUID": f"2.25.200{self.number}",
            "SeriesNumber": self.number,
            "InstanceNumber": instance,
            "PatientPosition": "HFS",
            "Columns": self.size[0],
            "Rows": self.size[1],
            "SamplesPerPixel": 1,
            "PhotometricInterpretation": "MONOCHROME2",
            "BitsAllocated": 16,
            "BitsStored": 16,
            "HighBit": 15,
            "PixelRepresentation": 0,
        }
        return item(**(IDENTIFIERS | common))

    def plane(self) -> dict[str, Any]:
        return {
            "PixelSpacing": decimals(self.spacing[::-1]),
            "SliceThickness": 3,
            "ImageOrientationPatient": decimals([*self.across, *self.down]),
        }

    def stored(self, ct_numbers: CtNumbers, step: float) -> bytes:
        return (np.round(ct_numbers(self.points(step))) + 1024).astype("<u2").tobytes()

    def write(
        self,
        folder: Path,
        ct_numbers: CtNumbers,
        each: Callable[[Dataset, float], object] = lambda dataset, step: None,
    ) -> list[Path]:
        """`ct_numbers` is a function of points. The names are not in order, and have no ending."""
        files = []
        for instance, step in enumerate(self.steps, 1):
            dataset = self.header(instance)
            dataset.update(
                item(**(self.plane() | {"RescaleIntercept": -1024, "RescaleSlope": 1} | self.tags))
            )
            dataset.ImagePositionPatient = decimals(self.corner(step))
            dataset.add_new("PixelData", "OW", self.stored(ct_numbers, step))
            each(dataset, step)
            files.append(save(dataset, folder / f"S{self.number}I{instance * 7919 % 10007}"))
        return files

    def write_enhanced(self, path: Path, ct_numbers: CtNumbers) -> Path:
        dataset = self.header(1)
        dataset.SOPClassUID = EnhancedCTImageStorage
        dataset.NumberOfFrames = len(self.steps)
        plane = self.plane()
        dataset.SharedFunctionalGroupsSequence = [
            item(
                PlaneOrientationSequence=[item(ImageOrientationPatient=plane.pop("ImageOrientationPatient"))],
                PixelMeasuresSequence=[item(**plane)],
                PixelValueTransformationSequence=[
                    item(RescaleIntercept=-1024, RescaleSlope=1, RescaleType="HU")
                ],
                CTXRayDetailsSequence=[item(KVP=100)],
            )
        ]
        dataset.PerFrameFunctionalGroupsSequence = [
            item(
                PlanePositionSequence=[item(ImagePositionPatient=decimals(self.corner(step)))],
                CTExposureSequence=[item(XRayTubeCurrentInmA=200 + step, CTDIvol=7.5)],
            )
            for step in self.steps
        ]
        dataset.add_new("PixelData", "OW", b"".join(self.stored(ct_numbers, step) for step in self.steps))
        return save(dataset, path)


def write_structures(path: Path, structures: Mapping[str, list[Array]], frame: str = FRAME) -> Path:
    """`structures` maps each name to its contours, which are arrays of points."""
    dataset = item(
        SOPClassUID=RTStructureSetStorage,
        SOPInstanceUID="2.25.3001",
        Modality="RTSTRUCT",
        SeriesInstanceUID="2.25.3002",
        SpecificCharacterSet="ISO_IR 100",
        **IDENTIFIERS,
    )
    dataset.StructureSetROISequence = [
        item(ROINumber=number, ROIName=name, ReferencedFrameOfReferenceUID=frame)
        for number, name in enumerate(structures, 1)
    ]
    dataset.ROIContourSequence = [
        item(
            ReferencedROINumber=number,
            ContourSequence=[
                item(
                    ContourGeometricType="CLOSED_PLANAR",
                    NumberOfContourPoints=len(c),
                    ContourData=decimals(np.ravel(c)),
                )
                for c in contours
            ],
        )
        for number, contours in enumerate(structures.values(), 1)
    ]
    return save(dataset, path)


def placed_values(path: Path) -> tuple[Array, Array]:
    """The values of an RT Dose or RT Image, by frame, row and column, and the centres of its pixels."""
    dataset = pydicom.dcmread(path)
    values = dataset.pixel_array.reshape(-1, dataset.Rows, dataset.Columns) * float(
        dataset.get("DoseGridScaling") or dataset.RescaleSlope
    ) + float(dataset.get("RescaleIntercept", 0))
    across, down = np.reshape(dataset.ImageOrientationPatient, (2, 3)).astype(float)
    frame, row, column = np.indices(values.shape)[..., None]
    offsets = np.array(dataset.get("GridFrameOffsetVector", [0]), float)
    spacing = np.array(dataset.PixelSpacing, float)
    return values, np.array(dataset.ImagePositionPatient, float) + column * spacing[
        1
    ] * across + row * spacing[0] * down + offsets[frame] * np.cross(across, down)
