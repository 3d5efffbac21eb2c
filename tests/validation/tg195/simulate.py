"""Runs the projects, and keeps each run's tallies as JSON so that they can be judged elsewhere."""

import json
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from validation.tg195.runs import Run
from validation.tg195.tallies import Estimate, Tallies, read_tallies


@dataclass(frozen=True)
class Outcome:
    device: str
    histories: int
    transport_seconds: float
    tallies: Tallies

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> "Outcome":
        fields = json.loads(path.read_text())
        fields["tallies"] = {name: Estimate(*pair) for name, pair in fields["tallies"].items()}
        return cls(**fields)


def simulate(program: Path, run: Run, histories: float, options: Sequence[str] = ()) -> Outcome:
    """The seed follows from the run's name, so runs are repeatable and independent of each other."""
    project = Path(__file__).with_name(run.project)
    command = [str(program), "run", str(project), "--json", *options]
    command += ["--histories", str(round(histories)), "--seed", str(zlib.crc32(run.name.encode()))]
    command += [word for setting in run.settings for word in ("--set", setting)]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, "--out", folder], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"{run.name} failed:\n{done.stderr}")
        reply = json.loads(done.stdout)
        tallies = read_tallies(Path(folder, f"{project.stem}.h5"), run)
    return Outcome(reply["device_name"], reply["histories"], reply["transport_seconds"], tallies)
