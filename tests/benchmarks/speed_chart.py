"""An SVG chart of each scene's rate over MC-GPU's, with its target."""

from dataclasses import dataclass

WIDTH, HEAD, LEFT, RIGHT, ROW = 720, 44, 110, 14, 28
LABEL_ROOM = 130
TARGET_COLOUR, PASS_COLOUR, MISS_COLOUR = "#c9d3de", "#14508c", "#d0281e"


@dataclass(frozen=True)
class Bar:
    scene: str
    ratio: float
    target: float


def chart(bars: list[Bar]) -> str:
    scale = (WIDTH - LEFT - LABEL_ROOM) / max(max(bar.ratio, bar.target) for bar in bars)
    height = HEAD + ROW * len(bars)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{RIGHT}" y="22" font-size="15">Histories a second, over MC-GPU\'s</text>',
        f'<text x="{WIDTH - RIGHT}" y="22" text-anchor="end">'
        "Grey: the target. Blue: Skiagram; red for a miss.</text>",
    ]
    for number, bar in enumerate(bars):
        y = HEAD + ROW * number + 8
        colour = PASS_COLOUR if bar.ratio >= bar.target else MISS_COLOUR
        end = LEFT + scale * max(bar.ratio, bar.target)
        shapes += [
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{bar.scene}</text>',
            f'<path d="M{LEFT} {y}h{scale * bar.target:.1f}" stroke="{TARGET_COLOUR}" stroke-width="20"/>',
            f'<path d="M{LEFT} {y}h{scale * bar.ratio:.1f}" stroke="{colour}" stroke-width="8"/>',
            f'<text x="{end + 6:.0f}" y="{y + 4}">{bar.ratio:.1f} (target {bar.target:g})</text>',
        ]
    return "\n".join([*shapes, "</svg>\n"])
