"""The pass mark."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from validation.tg195.published import SPECTRUM, Row
from validation.tg195.simulate import Outcome
from validation.tg195.tallies import Estimate, total

WIDENING = 0.005
STANDARD_ERRORS = 3
WHOLE_ERROR = 0.003
REGION_ERROR = 0.01
ALLOWED_MISSES = 0.01


@dataclass(frozen=True)
class Comparison:
    row: Row
    ours: Estimate

    @property
    def low(self) -> float:
        return min(self.row.codes.values())

    @property
    def high(self) -> float:
        return max(self.row.codes.values())

    @property
    def passes(self) -> bool:
        noise = STANDARD_ERRORS * self.ours.error
        return self.low * (1 - WIDENING) - noise <= self.ours.mean <= self.high * (1 + WIDENING) + noise

    @property
    def outside(self) -> float:
        """The signed distance from the codes' own range, relative to its nearer end."""
        nearest = min(max(self.ours.mean, self.low), self.high)
        return (self.ours.mean - nearest) / (nearest or self.ours.mean or 1)

    @property
    def relative_error(self) -> float:
        return self.ours.error / self.ours.mean if self.ours.mean else 0

    @property
    def is_precise(self) -> bool:
        return self.relative_error <= (WHOLE_ERROR if self.row.region == "whole" else REGION_ERROR)


def ratio(above: Estimate, below: Estimate) -> Estimate:
    mean = above.mean / below.mean
    return Estimate(mean, math.hypot(above.error, mean * below.error) / below.mean)


def compare(rows: Iterable[Row], outcomes: Mapping[str, Outcome]) -> list[Comparison]:
    """Takes the rows whose runs are among the outcomes."""
    comparisons = []
    for row in rows:
        if not row.runs <= outcomes.keys():
            continue
        ours = outcomes[row.run].tallies[row.tally]
        if row.plus:
            ours = total([ours, outcomes[row.plus].tallies[row.tally]])
        if row.over:
            ours = ratio(ours, outcomes[row.over].tallies[row.tally])
        comparisons.append(Comparison(row, ours))
    return comparisons


def results_and_bins(comparisons: list[Comparison]) -> tuple[list[Comparison], list[Comparison]]:
    """Case 1's many spectrum bins are counted apart, so that they buy the other rows no misses."""
    return (
        [each for each in comparisons if each.row.quantity != SPECTRUM],
        [each for each in comparisons if each.row.quantity == SPECTRUM],
    )


def meets_mark(comparisons: list[Comparison]) -> bool:
    """A spectrum's bins have no limit on their error, since some are all but empty."""
    results, bins = results_and_bins(comparisons)
    return all(each.is_precise for each in results) and all(
        sum(not each.passes for each in group) <= ALLOWED_MISSES * len(group) for group in (results, bins)
    )
