"""The report's results, each with the run and the tally that answer it."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from validation.tg195.runs import FOLDER, FROM_BEHIND, run_name

CODES = ("EGSnrc", "Geant4", "MCNP", "Penelope")
SPECTRUM = "spectrum"

Record = dict[str, str]


@dataclass(frozen=True)
class Row:
    case: int
    run: str
    quantity: str
    region: str
    codes: dict[str, float]
    over: str = ""  # for a ratio, the run that it is divided by
    plus: str = ""  # a run whose tally is added

    @property
    def tally(self) -> str:
        return f"{self.quantity} {self.region}"

    @property
    def runs(self) -> set[str]:
        return {self.run, self.over, self.plus} - {""}

    @property
    def name(self) -> str:
        return f"{self.run}{' / ' + self.over if self.over else ''}: {self.tally}"

    @property
    def mean(self) -> float:
        return fmean(self.codes.values())


def read_table(name: str) -> list[Record]:
    with (FOLDER / name).open(newline="") as file:
        return list(csv.DictReader(file))


def by_code(record: Record, suffix: str = "_eV_per_photon") -> dict[str, float]:
    return {code: float(record[code + suffix]) for code in CODES if record[code + suffix]}


def layer_rows() -> Iterator[Row]:
    for record in read_table("results_case1.csv"):
        run, codes = run_name(1, record["beam"], record["filter"]), by_code(record, "")
        quantity, _, part = record["quantity"].rpartition("_")
        if quantity == "ratio":
            yield Row(1, run, "air_kerma", part, codes, over=run_name(1, record["beam"], "none"))
        else:
            yield Row(1, run, quantity, part, codes)
    for record in read_table("results_case1_primary_spectra.csv"):
        run = run_name(1, record["beam"], record["filter"])
        yield Row(1, run, SPECTRUM, record["bin_mid_keV"], by_code(record, "_per_mm2_per_photon"))


def projection_rows(case: int) -> Iterator[Row]:
    for record in read_table(f"results_case{case}.csv"):
        codes = by_code(record)
        if record["beam"] == "16.8 keV" and record["region"].startswith("VOI"):
            del codes["Penelope"]  # an outlier, by up to 10 %
        run = run_name(case, record["field"], record["beam"], record["angle_deg"])
        behind = run + FROM_BEHIND if record["region"].startswith("ROI") else ""
        yield Row(case, run, record["quantity"], record["region"], codes, plus=behind)


def glandular_rows() -> Iterator[Row]:
    for record in read_table("results_case3_glandular_dose.csv"):
        # The rows per air kerma do not say where that is measured.
        if record["unit"] == "mGy per photon":
            run = run_name(3, "full", record["beam"], record["angle_deg"])
            yield Row(3, run, record["quantity"], "whole", by_code(record, ""))


def cylinder_rows() -> Iterator[Row]:
    """A continuous rotation is held to each code's average over its 36 angles.

    The published continuous values should equal that, but lie up to 2 % below it.
    """
    records = read_table("results_case4.csv")

    def scene(record: Record) -> tuple[str, ...]:
        return (f"test{record['test']}", record["beam"], record["slice_mm"])

    angles = defaultdict(list)
    for record in records:
        if record["angle_deg"] != "continuous":
            angles[scene(record), record["region"]].append(by_code(record))
    for record in records:
        codes = by_code(record)
        if record["angle_deg"] == "continuous":
            discrete = angles[scene(record), record["region"]]
            codes = {code: fmean(values[code] for values in discrete) for code in CODES}
        yield Row(4, run_name(4, *scene(record), record["angle_deg"]), "deposit", record["region"], codes)


def thorax_rows() -> Iterator[Row]:
    for record in read_table("results_case5.csv"):
        run = run_name(5, record["beam"], record["angle_deg"])
        yield Row(5, run, "deposit", record["organ"].lower(), by_code(record))


def all_rows() -> list[Row]:
    return [
        *layer_rows(),
        *projection_rows(2),
        *projection_rows(3),
        *glandular_rows(),
        *cylinder_rows(),
        *thorax_rows(),
    ]
