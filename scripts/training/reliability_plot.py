"""Draws how often matches are right, against the certainty at which they were shown."""

from itertools import pairwise

EDGES: list[float] = [0, 0.2, 0.45, 0.7, 0.9, 1.001]
COLOURS: list[str] = ["#1f6fb2", "#c2571a", "#2a7f4f"]
SIDE: int = 300
MARGIN: int = 55


def place(certainty: float, share_right: float) -> tuple[int, int]:
    return round(MARGIN + SIDE * certainty), round(15 + SIDE * (1 - share_right))


def label(text: str, x: int, y: int, attributes: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{text}</text>'


def plot(points: dict[str, list[tuple[float, bool, float]]]) -> str:
    """Takes each kind's answers, as a certainty, whether it was right, and a weight. Prints each band too."""
    left, bottom = place(0, 0)
    parts: list[str] = [
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{left},{bottom} h{SIDE} v-{SIDE} h-{SIDE} v{SIDE} l{SIDE},-{SIDE}" fill="none" stroke="#aaa"/>',
        label("Certainty shown", left + SIDE // 2, bottom + 38),
        label("Share that were right", SIDE // 2 - bottom, 15, 'text-anchor="middle" transform="rotate(-90)"'),
    ]
    for percent in range(0, 101, 20):
        x, y = place(percent / 100, percent / 100)
        parts += [label(f"{percent}%", x, bottom + 17), label(f"{percent}%", left - 5, y + 4, 'text-anchor="end"')]
    for row, ((kind, answers), colour) in enumerate(zip(points.items(), COLOURS, strict=True)):
        line: list[tuple[int, int]] = []
        for low, high in pairwise(EDGES):
            band: list[tuple[float, bool, float]] = [answer for answer in answers if low <= answer[0] < high]
            total: float = sum(weight for _, _, weight in band)
            if total:
                shown: float = sum(certainty * weight for certainty, _, weight in band) / total
                right: float = sum(weight for _, is_right, weight in band if is_right) / total
                print(f"{kind}: {len(band)} shown at {shown:.0%}, {right:.0%} right")
                line.append(place(shown, right))
        corners: str = " ".join(f"{x},{y}" for x, y in line)
        parts.append(f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in line]
        parts.append(label(f"Against {kind}s", left + 12, 38 + 18 * row, f'fill="{colour}"'))
    opening: str = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="380" height="365" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
