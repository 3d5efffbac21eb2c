"""A short subset of AAPM TG-195. tests/validation/tg195/run.py runs all of it."""

import os
from collections import Counter

import pytest
from conftest import Program
from validation.tg195.compare import ALLOWED_MISSES, Comparison, compare, meets_mark, results_and_bins
from validation.tg195.published import Row, all_rows
from validation.tg195.runs import FOLDER, all_runs
from validation.tg195.simulate import simulate
from validation.tg195.tallies import Estimate

HISTORIES = {
    "case1_30keV_none": 1e6,
    "case1_30keV_HVL": 1e6,
    "case1_30kVp_none": 1e6,
    "case1_30kVp_QVL": 2e6,
    "case2_full_120kVp_15": 4e6,
    "case2_full_120kVp_15_behind": 5e5,
    "case2_pencil_56.4keV_15": 2e6,
    "case2_pencil_56.4keV_15_behind": 2e5,
    "case3_full_16.8keV_15": 4e6,
    "case3_full_16.8keV_15_behind": 1e6,
    "case3_pencil_30kVp_0": 4e6,
    "case3_pencil_30kVp_0_behind": 1e6,
    "case4_test1_120kVp_80_0": 1e6,
    "case4_test2_56.4keV_10_30": 2e6,
    "case4_test2_120kVp_80_continuous": 2e6,
    "case5_120kVp_45": 2e6,
    "case5_56.4keV_continuous": 1e6,
}
# A row with fewer scores than this error implies has no trustworthy error.
LARGEST_ERROR = 0.05


@pytest.fixture(scope="module")
def rows():
    if not FOLDER.is_dir():
        assert "CI" not in os.environ, "CI needs the files in SKIAGRAM_REFERENCE_DIR"
        pytest.skip("SKIAGRAM_REFERENCE_DIR does not hold the reference files")
    return all_rows()


def test_subset_lies_within_the_codes_range(rows):
    runs = {run.name: run for run in all_runs()}
    outcomes = {name: simulate(Program.path, runs[name], count) for name, count in HISTORIES.items()}
    results, _ = results_and_bins(compare(rows, outcomes))
    judged = [each for each in results if 0 < each.relative_error < LARGEST_ERROR]
    counts = Counter(each.row.case for each in judged)
    print("\nrows by case:", dict(counts))
    assert all(counts[case] >= least for case, least in {1: 14, 2: 30, 3: 20, 4: 7, 5: 18}.items())

    missed = {each.row.name: each.outside for each in judged if not each.passes}
    assert len(missed) <= ALLOWED_MISSES * len(judged), missed
    assert all(each.passes and each.is_precise for each in results if each.row.region == "whole")


def test_every_published_row_has_its_runs(rows):
    assert set().union(*(row.runs for row in rows)) == {run.name for run in all_runs()}
    assert Counter(row.case for row in rows) == {1: 52 + 780, 2: 296, 3: 288 + 4, 4: 312, 5: 306}


def comparison(mean, error, region="VOI1"):
    return Comparison(Row(2, "run", "deposit", region, {"EGSnrc": 100, "MCNP": 102}), Estimate(mean, error))


@pytest.mark.parametrize(("mean", "passes"), [(99.19, False), (99.21, True), (102.8, True), (102.82, False)])
def test_range_is_widened_by_half_a_percent_and_three_errors(mean, passes):
    assert comparison(mean, 0.1).passes == passes


def test_mark_limits_the_misses_and_the_errors():
    good, missed = comparison(101, 0.1), comparison(110, 0.1)
    assert meets_mark([good] * 99 + [missed])
    assert not meets_mark([good] * 98 + [missed] * 2)
    assert not meets_mark([comparison(101, 1.1)])
    assert not meets_mark([comparison(101, 0.4, "whole")])
