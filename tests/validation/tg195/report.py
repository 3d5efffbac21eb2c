"""The comparison as Markdown tables, and row by row as CSV."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from validation.tg195.compare import Comparison, results_and_bins
from validation.tg195.published import CODES, Row
from validation.tg195.simulate import Outcome


def family(row: Row) -> str:
    """The name that a row shares with its like in the tables and plots."""
    if row.over:
        return "kerma ratios"
    if row.quantity == "air_kerma":
        return "scatter kerma" if row.region == "scatter" else "air kerma"
    if row.quantity != "deposit":
        return row.quantity.replace("_", " ").replace("compton", "Compton").replace("rayleigh", "Rayleigh")
    if row.case == 5:
        return "organs"
    names = {"whole": "whole body", "VOI": "volumes", "segment": "segments", "center": "centre rod"}
    return names.get(row.region.rstrip("0123456789"), "perimeter rod")


def by_family(comparisons: Iterable[Comparison]) -> dict[tuple[int, str], list[Comparison]]:
    families = defaultdict(list)
    for each in comparisons:
        families[each.row.case, family(each.row)].append(each)
    return families


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def summary_table(results: list[Comparison]) -> str:
    rows = []
    for (case, name), members in by_family(results).items():
        ratios = [each.ours.mean / each.row.mean for each in members]
        rows.append(
            (
                case,
                name,
                len(members),
                sum(not each.passes for each in members),
                f"{min(ratios):.4f} to {max(ratios):.4f}",
                f"{100 * max(abs(each.outside) for each in members):.2f}",
                f"{100 * max(each.relative_error for each in members):.3f}",
            )
        )
    header = (
        "Case",
        "Quantity",
        "Rows",
        "Missed",
        "Ours over the codes' mean",
        "Furthest outside their range, %",
        "Largest own error, %",
    )
    return table(header, rows)


def row_table(comparisons: list[Comparison]) -> str:
    return table(
        ("Row", "Ours", "Own error, %", "The codes' range", "Outside it, %"),
        (
            (
                f"`{each.row.name}`",
                f"{each.ours.mean:.5g}",
                f"{100 * each.relative_error:.2f}",
                f"{each.low:.5g} to {each.high:.5g}",
                f"{100 * each.outside:+.2f}",
            )
            for each in comparisons
        ),
    )


def markdown(comparisons: list[Comparison], outcomes: Mapping[str, Outcome]) -> str:
    results, bins = results_and_bins(comparisons)
    runs = outcomes.values()
    parts = [
        f"{len(runs)} runs of {sum(run.histories for run in runs):.2g} histories in all, "
        f"on {' and '.join(sorted({run.device for run in runs}))}.",
        summary_table(results),
    ]
    for name, group in (("rows", results), ("spectrum bins", bins)):
        missed = [each for each in group if not each.passes]
        noisy = sum(not each.is_precise for each in group)
        if group:
            parts.append(f"Of {len(group)} {name}, {len(missed)} miss and {noisy} have too large an error.")
        if missed:
            parts.append(row_table(missed))
    return "\n\n".join(parts) + "\n"


def write_csv(comparisons: list[Comparison], path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("row", "ours", "error", *CODES, "passes", "precise"))
        for each in comparisons:
            codes = (each.row.codes.get(code, "") for code in CODES)
            writer.writerow((each.row.name, *each.ours, *codes, each.passes, each.is_precise))
