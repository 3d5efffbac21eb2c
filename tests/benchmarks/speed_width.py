"""Each step of a study, timed once on scenes that the engine was not tuned to."""

import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.speed_scenes import SCENES
from support.bench import Bench, timed
from support.tables import row, say, table

TRANSPORT_SECONDS = 0.1
STEP_LIMIT, WINDOW_BUDGET = 10, 30  # seconds for one step, and for the window on all scenes
NO_DOSE = ("dose.grid=none", "dose.by_material=false")


class Window:
    def __init__(self, command: list[str] | None):
        self.command, self.spent = command, 0.0

    def first_image(self, project: Path) -> str:
        if not self.command or self.spent > WINDOW_BUDGET:
            return "not run"
        start = time.perf_counter()
        try:
            log = timed([*self.command, project], Path.cwd(), STEP_LIMIT)[0]
        finally:
            self.spent += time.perf_counter() - start
        return str(re.findall(r"first image (\S+) s", log)[0])


def time_scene(bench: Bench, name: str, project: Path, window: Window) -> None:
    def cell(step: str, figure: Callable[[], str]) -> str:
        with bench.failures.caught(f"{name}, {step}"):
            return figure()
        return "failed"

    def rate(mode: str) -> str:
        return f"{bench.run_once(project, f'detector.image_mode={mode}', *NO_DOSE).rate / 1e6:.4g}"

    def seconds(*arguments: str | Path) -> str:
        return f"{bench.command(*arguments)[1]:.2f}"

    cells = [seconds("check", project)]
    cells += [cell("exposure", lambda: rate("exposure")), cell("expected", lambda: rate("expected"))]
    with_dose = ["failed"] * 4
    with bench.failures.caught(f"{name}, with dose"), bench.run(project) as run:
        result = run.folder / f"{project.stem}.h5"
        with_dose = [
            f"{run.rate / 1e6:.4g}",
            f"{run.seconds:.2f}",
            cell("dose volume", lambda: seconds("convert", result, run.folder / "dose.nii.gz")),
            cell("report", lambda: seconds("report", result, "--out", run.folder / "report.pdf")),
        ]
    row(name, *cells, *with_dose, cell("window", lambda: window.first_image(project)))


def measure(bench: Bench, window_command: list[str] | None) -> None:
    say(f"\nEach figure is from one run, with {TRANSPORT_SECONDS} s of transport and 512 x 512 pixels.")
    rates = ("`exposure`, 1e6/s", "`expected`, 1e6/s", "With dose, 1e6/s")
    table("Scene", "`check`, s", *rates, "Whole process, s", "Dose volume, s", "PDF, s", "First image, s")
    bench, window = replace(bench, limit=min(bench.limit, STEP_LIMIT)), Window(window_command)
    for name, scene in SCENES.items():
        with bench.failures.caught(name), tempfile.TemporaryDirectory(dir=bench.folder) as folder:
            project = Path(folder, "scene.toml")
            project.write_text(f"[run]\nseconds = {TRANSPORT_SECONDS}\n{scene(Path(folder))}")
            time_scene(bench, name, project, window)
