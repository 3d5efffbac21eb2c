"""Runs and times Skiagram and MC-GPU in a folder of their own."""

import json
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from support.decks import BREAST_HISTORIES, SCENES, edited_deck, make_scenes
from support.tables import Failures

FEWEST_PEER_HISTORIES = 100_000  # MC-GPU takes a lower count as seconds
SCAN_VIEWS = 36


def timed(command: Sequence[str | Path], folder: Path, limit: float) -> tuple[str, float]:
    """Standard output and seconds. A command that overruns is ended together with its children."""
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        process_group=0,
    ) as process:
        try:
            output, messages = process.communicate(timeout=limit)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as error:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, KeyboardInterrupt):
                raise
            raise TimeoutError(f"{Path(command[0]).name} took over {limit:.0f} s") from None
    if process.returncode != 0:
        raise RuntimeError(f"status {process.returncode}: {messages[-100:]} {output[-130:]}")
    return output, time.perf_counter() - start


@dataclass(frozen=True)
class Run:
    reply: dict[str, Any]
    seconds: float  # of the whole process
    folder: Path

    @property
    def rate(self) -> float:
        return float(self.reply["histories_per_second"])

    @property
    def transport_seconds(self) -> float:
        return float(self.reply["transport_seconds"])


@dataclass(frozen=True)
class PeerRun:
    histories: int  # for each view
    rate: float
    seconds: float  # of the whole process

    @property
    def transport_seconds(self) -> float:
        return self.histories / self.rate


@dataclass
class Bench:
    program: Path
    peers: Mapping[str, Path | None]  # by the option that names each
    scenes: Path  # keeps the decks' large inputs from one benchmark to the next
    folder: Path
    repeats: int
    share: float  # of the full histories
    most_views: int
    limit: float  # seconds for one process
    failures: Failures = field(default_factory=Failures)
    peer_runs: dict[str, PeerRun] = field(default_factory=dict)

    def scaled(self, histories: float) -> int:
        return max(round(histories * self.share), 1000)

    def deck_histories(self, name: str) -> int:
        full = BREAST_HISTORIES if name == "breast" else SCENES[name].histories
        return max(self.scaled(full), FEWEST_PEER_HISTORIES)

    def deck(self, name: str) -> Path:
        """A copy beside links to its inputs, since MC-GPU writes where it reads."""
        deck = self.folder / f"{name}.in"
        if not deck.exists():
            text = make_scenes(self.scenes, [name])[0].read_text()
            for source in ["materials", "spectra", *re.findall(r"^(\S+) # voxels", text, re.MULTILINE)]:
                if not (self.folder / source).exists():
                    (self.folder / source).symlink_to(self.scenes / source)
            views = min(SCAN_VIEWS, self.most_views) if name == "thorax_scan" else None
            deck.write_text(edited_deck(text, self.deck_histories(name), views=views))
        return deck

    def command(self, *arguments: str | Path) -> tuple[dict[str, Any], float]:
        output, seconds = timed([self.program, *arguments, "--json"], self.folder, self.limit)
        return json.loads(output), seconds

    @contextmanager
    def run(self, file: Path, *settings: str, **options: int | str) -> Iterator[Run]:
        """Its outputs last as long as the context."""
        words = [word for setting in settings for word in ("--set", setting)]
        words += [word for name, value in options.items() for word in (f"--{name}", str(value))]
        with tempfile.TemporaryDirectory(dir=self.folder) as out:
            yield Run(*self.command("run", file, "--out", out, *words), Path(out))

    def run_once(self, file: Path, *settings: str, **options: int | str) -> Run:
        with self.run(file, *settings, **options) as run:
            return run

    def repeat(self, file: Path, *settings: str, **options: int | str) -> list[Run]:
        return [self.run_once(file, *settings, **options) for _ in range(self.repeats)]

    def peer(self, name: str) -> PeerRun:
        """MC-GPU is slow, so all sections share one run of each deck."""
        if name not in self.peer_runs:
            option = "--peer-15b" if name == "breast" else "--peer"
            self.peer_runs[name] = self._run_peer(option, self.deck(name), self.deck_histories(name))
        return self.peer_runs[name]

    def peer_again(self, option: str, name: str, histories: float, seed: int) -> PeerRun:
        """Its outputs' names start with `again_`."""
        count = max(self.scaled(histories), FEWEST_PEER_HISTORIES)
        text = re.sub(r"(?m)^\S+ # (image|dose)$", r"again_\g<0>", self.deck(name).read_text())
        deck = self.folder / f"again_{name}.in"
        deck.write_text(edited_deck(text, count, seed=seed))
        return self._run_peer(option, deck, count)

    def _run_peer(self, option: str, deck: Path, histories: int) -> PeerRun:
        peer = self.peers[option]
        if peer is None:
            raise ValueError(f"it needs {option}")
        log, seconds = timed([peer, deck.name], self.folder, self.limit)
        rates = [float(rate) for rate in re.findall(r" Speed \[x-rays/s\]:\s+(\S+)", log)]
        if not rates:
            raise RuntimeError(f"MC-GPU gave no speed: {log[-200:]}")
        return PeerRun(histories, statistics.harmonic_mean(rates), seconds)

    def delete(self, pattern: str) -> None:
        for file in self.folder.glob(pattern):
            file.unlink()


def median_rate(runs: Iterable[Run]) -> float:
    return statistics.median(run.rate for run in runs)


def median_seconds(runs: Iterable[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def median_transport_seconds(runs: Iterable[Run]) -> float:
    return statistics.median(run.transport_seconds for run in runs)
