"""Runs cases 1 to 5 of AAPM TG-195, and compares them with the published results.

The exit status is 0 if they meet the pass mark.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from validation.tg195.compare import compare, meets_mark
from validation.tg195.plots import write_plots
from validation.tg195.published import all_rows
from validation.tg195.report import markdown, write_csv
from validation.tg195.runs import FOLDER, Run, all_runs
from validation.tg195.simulate import Outcome, simulate

CASES = [1, 2, 3, 4, 5]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[3] / "build/bin/skiagram")
    parser.add_argument("--cases", type=int, nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--jobs", type=int, default=4, help="runs at once")
    parser.add_argument("--out", type=Path, default=Path("tg195-results"))
    parser.add_argument("--share", type=float, default=1, help="of the full histories, for a quick look")
    parser.add_argument("--threads", help="CPU threads for each run")
    parser.add_argument("--judge-only", action="store_true", help="take the runs that are saved in --out")
    options = parser.parse_args()
    if not FOLDER.is_dir():
        parser.error(f"{FOLDER} is missing. Set SKIAGRAM_REFERENCE_DIR.")
    if not options.judge_only and not options.program.is_file():
        parser.error(f"{options.program} is missing. Build it with ./skiagram --version.")
    return options


def saved(run: Run, out: Path) -> Path:
    return out / "runs" / f"{run.name}.json"


def simulate_all(runs: list[Run], options: argparse.Namespace) -> None:
    def work(run: Run) -> None:
        threads = ["--threads", options.threads] if options.threads else []
        outcome = simulate(options.program.resolve(), run, run.histories * options.share, threads)
        outcome.save(saved(run, options.out))
        print(f"{run.name}: {outcome.transport_seconds:.1f} s", file=sys.stderr, flush=True)

    (options.out / "runs").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(work, runs))


def main() -> int:
    options = parse_options()
    runs = [run for run in all_runs() if run.case in options.cases]
    try:
        if not options.judge_only:
            simulate_all(runs, options)
        outcomes = {run.name: Outcome.load(saved(run, options.out)) for run in runs}
    except (RuntimeError, OSError) as error:
        sys.exit(str(error))

    comparisons = compare(all_rows(), outcomes)
    report = markdown(comparisons, outcomes)
    (options.out / "report.md").write_text(report)
    write_csv(comparisons, options.out / "rows.csv")
    write_plots(comparisons, options.out)
    passed = meets_mark(comparisons)
    print(f"{report}\nThe pass mark is {'met' if passed else 'NOT met'}.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
