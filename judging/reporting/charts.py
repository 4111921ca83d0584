"""An exhibit's chart as SVG. Series differ in marker and dash as well as in colour, so that print tells them apart."""

import math
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import accumulate
from typing import Any, NamedTuple

from judging.reporting.exhibits import Exhibit, one_line
from recommenders.names import THESIS

WIDTH, RIGHT, LABELS, ROW = 520, 500, 150, 28
# From Okabe and Ito's palette for colour-blind readers, those that show on both white and black.
COLOURS = ("#2383c4", "#d55e00", "#009e73", "currentColor", "#cc79a7", "#e69f00")
DASHES = ("none", "7 3", "2 3")
SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.5-3.5h7v7h-7z",
    "m0-4.5l4.5 8h-9z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 4.5l4.5-8h-9z",
    "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
)
# Grades darken as they rise. Each comes with the colour of the text on it.
SHADES = (("#f6dcc0", "#000"), ("#b9c2c7", "#000"), ("#4f9bcb", "#000"), ("#174e7c", "#fff"))


class Series(NamedTuple):
    label: str
    values: list[float | None]
    margins: list[float]
    number: int
    colour: str


Drawing = tuple[list[str], float]
"""Elements, and how far down they reach."""


def as_svg(exhibit: Exhibit, *, standalone: bool = False) -> str:
    draw = {"lines": _lines, "dots": _dots, "shares": _shares, "intervals": _intervals, "wins": _wins}[exhibit.chart]
    elements, height = draw(exhibit, _series(exhibit))
    if exhibit.simulated:
        height += 20
        elements.append(_text(RIGHT, height - 6, "Simulated grades", "end", font_style="italic"))
    size = f' width="{WIDTH}" height="{height:g}" color="#000"' if standalone else ""
    paper = '<rect width="100%" height="100%" fill="#fff"/>' if standalone else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:g}"{size} role="img" '
        f'fill="currentColor" font-family="system-ui, sans-serif" font-size="14">'
        f"<title>{escape(one_line(exhibit.caption))}</title>{paper}{''.join(elements)}</svg>"
    )


def _series(exhibit: Exhibit) -> list[Series]:
    """The thesis's nine come in threes that share a source, and so a colour."""
    drawn = [(n, label) for n, (label, kind) in enumerate(exhibit.columns) if kind in ("estimate", "percent", "score")]
    nine = tuple(label for _, label in drawn[:9]) == THESIS
    found = []
    for number, (place, label) in enumerate(drawn):
        cells = [row[place] if isinstance(row[place], list | tuple) else (0, row[place], 0) for row in exhibit.rows]
        colour = COLOURS[(max(number // 3, number - 6) if nine else number) % len(COLOURS)]
        found.append(Series(label, [cell[1] for cell in cells], [cell[2] or 0 for cell in cells], number, colour))
    return found


def _lines(exhibit: Exhibit, series: list[Series]) -> Drawing:
    left, top, bottom, count = 62, 12, 262, len(exhibit.rows)
    ticks, y = _scale([value for each in series for value in each.values], bottom, top)
    xs = [left + 8 + (RIGHT - left - 16) * place / max(1, count - 1) for place in range(count)]
    elements = [_text(-(top + bottom) / 2, 13, exhibit.axis, "middle", transform="rotate(-90)")]
    for tick in ticks:
        elements += [_rule(left, y(tick), RIGHT, y(tick)), _text(left - 6, y(tick) + 5, _tick(exhibit, tick), "end")]
    for place, row in enumerate(exhibit.rows):
        if count <= 12 or place == 0 or (place + 1) % 10 == 0:
            elements.append(_text(xs[place], bottom + 19, row[0], "middle"))
    elements.append(_text((left + RIGHT) / 2, bottom + 39, exhibit.columns[0].label, "middle"))
    for each in series:
        points = [(x, y(value)) for x, value in zip(xs, each.values, strict=True) if value is not None]
        marked = points if count <= 12 else points[each.number % 10 :: 10]
        elements += [_stroke(each, points), *(_marker(each, *point) for point in marked)]
    return _with_legend(
        elements,
        bottom + 52,
        series,
        lambda each, x, y: _stroke(each, [(x, y), (x + 32, y)]) + _marker(each, x + 16, y),
    )


def _dots(exhibit: Exhibit, series: list[Series]) -> Drawing:
    pitch = ROW + 12
    elements, x, bottom = _rows(exhibit, [value for each in series for value in each.values], pitch)
    for each in series:
        for place, value in enumerate(each.values):
            if value is not None:
                elements.append(_marker(each, x(value), pitch * (place + 0.5) + (each.number % 3 - 1) * 9))
    return _with_legend(elements, bottom, series, lambda each, x, y: _marker(each, x + 24, y))


def _wins(exhibit: Exhibit, series: list[Series]) -> Drawing:
    """A square for each pair in a table of paired tests, filled where the row beats the column."""
    names = list(dict.fromkeys(name for row in exhibit.rows for name in row[:2]))
    side, left = min(ROW, (RIGHT - LABELS - 28) / len(names)), LABELS + 28
    elements = []
    for place, name in enumerate(names):
        elements.append(_text(left - 6, 22 + ROW * (place + 0.5) + 5, f"{_shorten(name, 18)}  {place + 1}", "end"))
        elements.append(_text(left + side * (place + 0.5), 15, place + 1, "middle"))
    for (first, second, *_), winner in zip(exhibit.rows, exhibit.winners, strict=True):
        for row, column in ((first, second), (second, first)):
            x, y = left + side * names.index(column), 22 + ROW * names.index(row)
            elements.append(_box(x + 1, y + 1, side - 2, ROW - 2, COLOURS[0] if winner == row else "none"))
    bottom = 22 + ROW * len(names)
    elements += [_box(22, bottom + 14, 16, 14, COLOURS[0]), _text(44, bottom + 26, exhibit.axis)]
    return elements, bottom + 36


def _intervals(exhibit: Exhibit, series: list[Series]) -> Drawing:
    spans = [
        (place, max(0, value - margin), value, min(1, value + margin))
        for place, (value, margin) in enumerate(zip(series[0].values, series[0].margins, strict=True))
        if value is not None
    ]
    label, reference = exhibit.reference or ("", None)
    elements, x, bottom = _rows(exhibit, [reference, *(end for span in spans for end in span[1:])], ROW)
    for place, low, value, high in spans:
        y = ROW * (place + 0.5)
        whisker = f"M{x(low):.1f} {y - 5}v10m0-5H{x(high):.1f}m0-5v10"
        elements += [_tag("path", d=whisker, stroke=COLOURS[0], stroke_width=1.6), _marker(series[0], x(value), y)]
    if reference is None:
        return elements, bottom
    dashed = {"stroke": "currentColor", "stroke_dasharray": "4 3"}
    elements.append(_tag("path", d=f"M{x(reference):.1f} 0v{ROW * len(exhibit.rows)}", **dashed))
    elements += [_tag("path", d=f"M8 {bottom + 9}h32", **dashed), _text(46, bottom + 14, label)]
    return elements, bottom + 24


def _shares(exhibit: Exhibit, series: list[Series]) -> Drawing:
    elements, x, bottom = _rows(exhibit, [0, 1], ROW)
    for place, shares in enumerate(zip(*(each.values for each in series), strict=True)):
        edges = list(accumulate((share or 0 for share in shares), initial=0.0))
        for (fill, ink), start, end in zip(SHADES, edges, edges[1:], strict=False):
            elements.append(_box(x(start), ROW * place + 3, x(end) - x(start), ROW - 6, fill))
            if end - start >= 0.075:
                middle = x((start + end) / 2)
                elements.append(_text(middle, ROW * place + 19, f"{(end - start) * 100:.0f}", "middle", fill=ink))
    return _with_legend(
        elements, bottom, series, lambda each, x, y: _box(x + 16, y - 7, 16, 14, SHADES[each.number][0])
    )


def _rows(
    exhibit: Exhibit, values: Sequence[float | None], pitch: int
) -> tuple[list[str], Callable[[float], float], float]:
    """The frame of a chart with a named row for each of the table's and a horizontal scale."""
    ticks, x = _scale(values, LABELS + 8, RIGHT - 6)
    bottom = pitch * len(exhibit.rows)
    elements = [_text((LABELS + RIGHT) / 2, bottom + 39, exhibit.axis, "middle")]
    for tick in ticks:
        elements += [_rule(x(tick), 0, x(tick), bottom), _text(x(tick), bottom + 19, _tick(exhibit, tick), "middle")]
    for place, row in enumerate(exhibit.rows):
        elements.append(_text(LABELS, pitch * (place + 0.5) + 5, _shorten(row[0], 19), "end"))
        if exhibit.chart == "dots":
            elements.append(_rule(LABELS + 8, pitch * (place + 1), RIGHT - 6, pitch * (place + 1)))
    return elements, x, bottom + 52


def _scale(values: Sequence[float | None], start: float, end: float) -> tuple[list[float], Callable[[float], float]]:
    """Round ticks that span the values, and the function that places a value between `start` and `end`."""
    known = [round(value, 9) for value in values if value is not None] or [0, 1]
    low, high = min(known), max(known)
    rough = max(high - low, 0.005) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = math.floor(low / step + 1e-9)
    ticks = [number * step for number in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]
    return ticks, lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _tick(exhibit: Exhibit, value: float) -> str:
    percent = exhibit.chart != "intervals" and any(kind == "percent" for _, kind in exhibit.columns)
    return f"{value * 100:g}%" if percent else f"{value:g}"


def _with_legend(
    elements: list[str], top: float, series: list[Series], key: Callable[[Series, float, float], str]
) -> Drawing:
    across = 2 if len(series) == 4 or max(len(each.label) for each in series) > 16 else 3
    for number, each in enumerate(series):
        x, y = 6 + WIDTH // across * (number % across), top + 10 + 21 * (number // across)
        elements += [key(each, x, y), _text(x + 38, y + 5, _shorten(each.label, 28))]
    return elements, top + 4 + 21 * math.ceil(len(series) / across)


def _stroke(series: Series, points: Sequence[tuple[float, float]]) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    dash = DASHES[series.number % 3]
    return _tag("polyline", points=path, fill="none", stroke=series.colour, stroke_width=1.8, stroke_dasharray=dash)


def _marker(series: Series, x: float, y: float) -> str:
    number, colour = series.number, series.colour
    path, opacity = f"M{x:.1f} {y:.1f}{SHAPES[number % 3 + 3 * (number // 9 % 2)]}", (1, 0, 0.4)[number // 3 % 3]
    return _tag("path", d=path, fill=colour, fill_opacity=opacity, stroke=colour, stroke_width=1.4)


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return _tag("rect", x=x, y=y, width=width, height=height, fill=fill, stroke="currentColor", stroke_width=0.5)


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return _tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", stroke_opacity=0.18)


def _text(x: float, y: float, text: object, anchor: str = "start", **attributes: Any) -> str:
    return _tag("text", escape(one_line(text)), x=x, y=y, text_anchor=anchor, **attributes)


def _tag(name: str, content: str = "", **attributes: Any) -> str:
    def pairs() -> Iterator[str]:
        for key, value in attributes.items():
            yield f'{key.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'

    return f"<{name} {' '.join(pairs())}>{content}</{name}>"


def _shorten(label: object, most: int) -> str:
    text = str(label)
    return text if len(text) <= most else text[: most - 1] + "…"
