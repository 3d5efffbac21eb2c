"""Prints Skiagram's speed beside MC-GPU's and beside the targets. The status is 1 if a measurement failed."""

import argparse
import shlex
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import speed_answers, speed_cpu, speed_decks, speed_width
from support.bench import Bench
from support.tables import say

SECTIONS = ("decks", "answers", "cpu", "width")


def absolute(name: str) -> Path:
    return Path(name).absolute()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scratch", type=absolute, help="where the decks are kept or written; needs 15 GB")
    add("--peer", type=absolute, help="MC-GPU 1.3's program")
    add("--peer-15b", type=absolute, help="MC-GPU 1.5b's program")
    add("--peer-cpu", type=absolute, help="MC-GPU 1.3's CPU build")
    add("--program", type=absolute, default=str(Path(__file__).parents[2] / "build/bin/skiagram"))
    add("--window", type=shlex.split, help="the command that starts window-first-image")
    add("--only", action="append", choices=SECTIONS, help="all by default")
    add("--repeats", type=int, default=3, help="Skiagram's figures are the median")
    add("--chart", type=Path, help="an SVG file for the decks' ratios")
    add("--cores", type=int, default=speed_cpu.physical_cores(), help="for the parallel efficiency")
    add("--share", type=float, default=1, help="of the full histories, to try the benchmark itself")
    add("--most-views", type=int, default=speed_answers.VIEWS, help="of a scan, for the same purpose")
    add("--limit", type=float, default=75, help="seconds after which one process is given up")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    options.scratch.mkdir(parents=True, exist_ok=True)
    peers = {"--peer": options.peer, "--peer-15b": options.peer_15b, "--peer-cpu": options.peer_cpu}
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        bench = Bench(
            program=options.program,
            peers=peers,
            scenes=options.scratch,
            folder=Path(folder),
            repeats=options.repeats,
            share=options.share,
            most_views=options.most_views,
            limit=options.limit,
        )
        with bench.failures.caught("Devices"):
            devices = [each["name"] for each in bench.command("devices")[0]["devices"] if each["usable"]]
            say(f"{'; '.join(devices)}. Skiagram's figures are medians of {bench.repeats}; MC-GPU runs once.")
        if options.share != 1 or options.most_views < speed_answers.VIEWS:
            say("The work is cut down, so the verdicts do not count.")
        sections = {
            "decks": lambda: speed_decks.measure(bench, options.chart),
            "answers": lambda: speed_answers.measure(bench),
            "cpu": lambda: speed_cpu.measure(bench, options.cores),
            "width": lambda: speed_width.measure(bench, options.window),
        }
        for name in options.only or SECTIONS:
            say(f"\n## {name}")
            start = time.perf_counter()
            with bench.failures.caught(name):
                sections[name]()
            say(f"\n`{name}` took {time.perf_counter() - start:.0f} s.")
    return 1 if bench.failures.count else 0


if __name__ == "__main__":
    sys.exit(main())
