"""One SVG plot for each case: every row over the codes' mean, on top of the codes' range."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from validation.tg195.compare import Comparison, results_and_bins
from validation.tg195.report import family

WIDTH, PANEL_HEIGHT, HEAD, LEFT, RIGHT, GAP = 900, 110, 58, 56, 14, 34
RANGE_COLOUR, PASS_COLOUR, MISS_COLOUR = "#c9d3de", "#14508c", "#d0281e"
HALF_SPANS_PERCENT = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200)


@dataclass(frozen=True)
class Mark:
    """In percent from the codes' mean."""

    low: float
    high: float
    ours: float
    error: float
    passes: bool

    @classmethod
    def of(cls, each: Comparison) -> "Mark":
        scale = 100 / each.row.mean
        low, high, ours = (value * scale - 100 for value in (each.low, each.high, each.ours.mean))
        return cls(low, high, ours, each.ours.error * scale, each.passes)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def path(steps: list[str], colour: str, width: float, style: str = "") -> str:
    return f'<path d="{"".join(steps)}" stroke="{colour}" stroke-width="{width:.1f}" {style}/>'


def panel(title: str, marks: list[Mark], left: float, top: float, width: float) -> list[str]:
    reach = max(max(-mark.low, mark.high, abs(mark.ours) + mark.error) for mark in marks)
    half_span = next((span for span in HALF_SPANS_PERCENT if span >= reach), reach)
    step = width / len(marks)

    def y(percent: float) -> float:
        return top + PANEL_HEIGHT / 2 * (1 - percent / half_span)

    def bar(index: int, low: float, high: float) -> str:
        return f"M{left + (index + 0.5) * step:.1f} {y(low):.1f}V{y(high):.1f}"

    shapes = [
        text(left, top - 7, title, 'font-weight="bold"'),
        path([bar(i, m.low, m.high) for i, m in enumerate(marks)], RANGE_COLOUR, min(0.85 * step, 14)),
    ]
    for percent in (-half_span, 0, half_span):
        label = f"{percent:+.3g} %" if percent else "0"
        shapes.append(path([f"M{left:.0f} {y(percent):.1f}h{width:.0f}"], "#888", 0.5))
        shapes.append(text(left - 5, y(percent) + 4, label, 'text-anchor="end"'))
    for passes, colour in ((True, PASS_COLOUR), (False, MISS_COLOUR)):
        chosen = [(i, mark) for i, mark in enumerate(marks) if mark.passes == passes]
        if chosen:
            shapes.append(path([bar(i, m.ours - m.error, m.ours + m.error) for i, m in chosen], colour, 0.8))
            dots = [bar(i, m.ours, m.ours) for i, m in chosen]
            shapes.append(path(dots, colour, 4, 'stroke-linecap="round"'))
    return shapes


def case_plot(case: int, comparisons: list[Comparison]) -> str:
    panels = defaultdict(list)
    for each in comparisons:
        panels[each.row.region if case == 5 else family(each.row)].append(Mark.of(each))
    columns = {4: 1, 5: 3}.get(case, 2)
    cell = (WIDTH - RIGHT) / columns
    height = HEAD + -(-len(panels) // columns) * (PANEL_HEIGHT + GAP) - GAP // 2
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(LEFT, 22, f"TG-195 case {case}, against the mean of the codes", 'font-size="15"'),
        text(WIDTH - RIGHT, 22, "Grey: their range. Dots: Skiagram; red for a miss.", 'text-anchor="end"'),
    ]
    for number, (title, marks) in enumerate(panels.items()):
        row, column = divmod(number, columns)
        shapes += panel(title, marks, LEFT + column * cell, HEAD + row * (PANEL_HEIGHT + GAP), cell - LEFT)
    return "\n".join([*shapes, "</svg>\n"])


def write_plots(comparisons: list[Comparison], folder: Path) -> None:
    results, _ = results_and_bins(comparisons)
    for case in sorted({each.row.case for each in results}):
        plot = case_plot(case, [each for each in results if each.row.case == case])
        (folder / f"tg195-case{case}.svg").write_text(plot)
