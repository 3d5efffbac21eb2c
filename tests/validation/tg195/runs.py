"""The simulations that the published rows need: a project each, and the settings that vary it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from support.decks import REFERENCE

FOLDER = REFERENCE / "reference/tg195"

SPECTRA = {"30 kVp": "Mo_Mo_30kVp", "100 kVp": "W_Al_100kVp", "120 kVp": "W_Al_120kVp"}
BODY_BEAMS = ("56.4 keV", "120 kVp")
FROM_BEHIND = "_behind"
HVL_AND_QVL_MM = {
    "30 keV": (2.273, 4.546),
    "100 keV": (15.11, 30.22),
    "30 kVp": (0.3431, 0.7663),
    "100 kVp": (3.950, 9.840),
}

Points = tuple[tuple[float, float], ...]

# The centres (x, y) of the regions of interest in mm, by case and field.
ROIS: dict[tuple[int, str], Points] = {
    (2, "full"): ((-180, -180), (0, -180), (-90, -90), (0, -90), (0, 0), (90, 90), (180, 180)),
    (2, "pencil"): ((-60, -60), (0, -60), (-30, -30), (0, -30), (0, 0), (30, 30), (60, 60)),
    (3, "full"): ((10, -120), (10, -60), (50, -60), (10, 0), (30, 0), (70, 0), (10, 60)),
    (3, "pencil"): ((30, -40), (50, -20), (30, 0), (50, 0), (70, 0), (50, 20), (30, 40)),
}


@dataclass(frozen=True)
class Run:
    name: str
    case: int
    project: str
    settings: tuple[str, ...]
    histories: float  # enough for an error of 1 % in its faintest region
    rois: Points = ()


@dataclass(frozen=True)
class Pose:
    source_mm: tuple[float, float, float]
    distance_mm: float  # to the scoring plane
    offset_mm: tuple[float, float]  # from the central ray to the plane's centre, across and up


@dataclass(frozen=True)
class Projection:
    beams: tuple[str, ...]
    poses: dict[int, Pose]  # by angle
    histories: float


BODY = Projection(
    BODY_BEAMS,
    {0: Pose((0, 0, 0), 1800, (0, 0)), 15: Pose((0, -482.31, 0), 1800, (0, -482.31))},
    histories=5e9,
)
BREAST = Projection(
    ("16.8 keV", "30 kVp"),
    {0: Pose((0, 0, 660), 660, (70, 0)), 15: Pose((0, 170.82, 637.51), 637.51, (70, -170.82))},
    histories=8e9,
)


def run_name(case: int, *parts: object) -> str:
    return "_".join([f"case{case}", *(str(part).replace(" ", "") for part in parts)])


def beam_settings(beam: str) -> tuple[str, ...]:
    if beam in SPECTRA:
        return ("source.spectrum=file", f"source.file={FOLDER}/spectrum_{SPECTRA[beam]}.csv")
    return (f"source.energy_kev={beam.removesuffix(' keV')}",)


def angle_setting(angle: int | str) -> str:
    return "scan.blur_deg=360" if angle == "continuous" else f"scan.start_deg={angle}"


def layer_runs() -> Iterator[Run]:
    for beam, thicknesses in HVL_AND_QVL_MM.items():
        filters: dict[str, tuple[str, ...]] = {"none": ("bodies.filter.hidden=true",)}
        for name, mm in zip(("HVL", "QVL"), thicknesses, strict=True):
            filters[name] = (
                f"bodies.filter.size_mm=40,40,{mm}",
                f"bodies.filter.center_mm=0,0,{100 + mm / 2}",
            )
        histories = 4e9 if beam in SPECTRA else 1e9
        for name, settings in filters.items():
            yield Run(run_name(1, beam, name), 1, "case1.toml", beam_settings(beam) + settings, histories)


def projection_runs(case: int, projection: Projection) -> Iterator[Run]:
    """The report's plane counts photons from both sides, and a detector from one, so each scene runs twice.

    The central ray stays at right angles to the plane. The field and the detector are offset from it.
    """
    for field, beam, angle in product(("full", "pencil"), projection.beams, projection.poses):
        pose = projection.poses[angle]
        across, up = pose.offset_mm
        scene = (
            *beam_settings(beam),
            "source.position_mm={},{},{}".format(*pose.source_mm),
            f"source.field={'size' if field == 'full' else field}",
            f"source.field_offset_mm={across},{up}",
            f"detector.distance_mm={pose.distance_mm}",
        )
        name, histories = run_name(case, field, beam, angle), projection.histories
        front = (*scene, f"detector.offset_mm={across},{up}")
        yield Run(name, case, f"case{case}.toml", front, histories, ROIS[case, field])
        back = (*scene, f"detector.offset_mm={across},{-up}", "detector.tilt_deg=180,0,0")
        yield Run(name + FROM_BEHIND, case, f"case{case}.toml", back, histories / 4, ROIS[case, field])


def cylinder_runs() -> Iterator[Run]:
    for beam, slice_mm in product(BODY_BEAMS, (10, 80)):
        settings = (*beam_settings(beam), f"source.field_mm=640,{2 * slice_mm}")
        yield Run(run_name(4, "test1", beam, slice_mm, 0), 4, "case4_segments.toml", settings, 2e8)
        for angle in (*range(0, 360, 10), "continuous"):
            name = run_name(4, "test2", beam, slice_mm, angle)
            yield Run(name, 4, "case4_rods.toml", (*settings, angle_setting(angle)), 1e9)


def thorax_runs() -> Iterator[Run]:
    phantom = f"bodies.thorax.file={FOLDER}/case5_phantom_500x320x260_uint8.raw.gz"
    for beam in BODY_BEAMS:
        for angle in (*range(0, 360, 45), "continuous"):
            settings = (*beam_settings(beam), phantom, angle_setting(angle))
            yield Run(run_name(5, beam, angle), 5, "case5.toml", settings, 5e9)


def all_runs() -> list[Run]:
    return [
        *layer_runs(),
        *projection_runs(2, BODY),
        *projection_runs(3, BREAST),
        *cylinder_runs(),
        *thorax_runs(),
    ]
