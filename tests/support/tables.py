"""Markdown tables that are printed as their figures arrive."""

from collections.abc import Iterator
from contextlib import contextmanager


def say(text: str) -> None:
    print(text, flush=True)


def row(*cells: object) -> None:
    say("| " + " | ".join(map(str, cells)) + " |")


def table(*heads: str) -> None:
    say("")
    row(*heads)
    say("|---" * len(heads) + "|")


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else 'NOT MET'}"


def at_least(value: float, target: float, unit: str = "") -> str:
    return verdict(f"{target:.4g}{unit}", value >= target)


def at_most(value: float, target: float, unit: str = "") -> str:
    return verdict(f"{target:.4g}{unit}", value <= target)


class Failures:
    """Prints a failure as a row and goes on, so that it does not cost the other figures."""

    def __init__(self) -> None:
        self.count = 0

    @contextmanager
    def caught(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.count += 1
            row(name, f"FAILED, {type(error).__name__}: {' '.join(str(error).split())[:250]}")
