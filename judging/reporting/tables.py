"""An exhibit's table as text, CSV and LaTeX."""

import io
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from textwrap import fill
from typing import Any

import orjson
from pylatexenc.latexencode import UnicodeToLatexEncoder

from judging.exports.tables import write_csv
from judging.reporting.exhibits import Column, Exhibit, Findings, Kind, one_line

FORMATS = {"count": "{:,}", "mean": "{:,.2f}", "score": "{:.4f}", "percent": "{:.1%}", "p": "{:.4f}", "text": "{}"}
TERMINAL_DEPTHS = (1, 3, 5, 10, 20, 30, 50)


def show(cell: Any, kind: Kind) -> str:
    if kind == "estimate" and cell is not None:
        _, mean, margin = cell
        return show(mean, "score") + ("" if margin is None else f" ± {margin:.4f}")
    if cell is None:
        return "–"
    return "< 0.0001" if kind == "p" and cell < 0.0001 else one_line(FORMATS[kind].format(cell))


def shown_rows(exhibit: Exhibit) -> list[list[str]]:
    return [[show(cell, kind) for cell, (_, kind) in zip(row, exhibit.columns, strict=True)] for row in exhibit.rows]


def as_html(exhibit: Exhibit) -> str:
    """The table's rows. A template would take longer over its thousands of cells than the rest of the page."""
    classes = ["" if kind == "text" else ' class="number"' for _, kind in exhibit.columns]
    head = "".join(
        f'<th scope="col"{c}>{escape(label)}</th>' for (label, _), c in zip(exhibit.columns, classes, strict=True)
    )
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        + "".join(f"<td{c}>{escape(cell)}</td>" for cell, c in zip(rest, classes[1:], strict=True))
        + "</tr>"
        for first, *rest in shown_rows(exhibit)
    )
    return f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"


def as_csv(exhibit: Exhibit) -> str:
    """Figures are in full, shares are fractions, and an estimate is four columns."""
    heading, mark = (["Grades"], ["simulated"]) if exhibit.simulated else ([], [])
    return "".join(write_csv(_header(exhibit) + heading, ([*_spread(exhibit, row), *mark] for row in exhibit.rows)))


def _header(exhibit: Exhibit) -> list[str]:
    parts = ("", " low", " high", " n")
    return [label + part for label, kind in exhibit.columns for part in (parts if kind == "estimate" else [""])]


def _spread(exhibit: Exhibit, row: Any) -> Iterator[Any]:
    for cell, (_, kind) in zip(row, exhibit.columns, strict=True):
        if kind == "estimate":
            n, mean, margin = cell or (0, None, None)
            yield from (mean, None, None, n) if margin is None else (mean, mean - margin, mean + margin, n)
        else:
            yield cell


def as_latex(exhibit: Exhibit) -> str:
    """It needs the booktabs package."""
    encode = UnicodeToLatexEncoder(unknown_char_policy="keep", unknown_char_warning=False).unicode_to_latex

    def line(cells: list[str]) -> str:
        # Without the empty group, a row that begins with [ or * would be read as an argument of the line break above.
        text = " & ".join(map(encode, cells))
        return "{}" * text.startswith(("[", "*")) + text + r" \\"

    alignment = "".join("l" if kind == "text" else "r" for _, kind in exhibit.columns)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{encode(f'{exhibit.caption}. {exhibit.note}'.strip())}}}",
        rf"\label{{tab:{exhibit.slug}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line([label for label, _ in exhibit.columns]),
        r"\midrule",
        *map(line, shown_rows(exhibit)),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_json(findings: Findings) -> str:
    """The main figures, the warnings, and under "tables" each table with the columns of its CSV file."""
    tables = {
        slug: {"title": each.caption, "columns": _header(each), "rows": [list(_spread(each, row)) for row in each.rows]}
        for slug, each in findings.exhibits.items()
    }
    whole = findings.figures | {"warnings": findings.warnings, "tables": tables}
    return orjson.dumps(whole, option=orjson.OPT_SORT_KEYS).decode()


def as_text(findings: Findings) -> str:
    out = io.StringIO()
    for warning in findings.warnings:
        out.write(f"{fill(warning, 100)}\n\n")
    for section in findings.sections:
        out.write(f"{section.title}\n{'=' * len(section.title)}\n{fill(section.summary, 100)}\n\n")
        for exhibit in section.exhibits:
            out.write(f"{exhibit.caption}\n{fill(exhibit.note, 100)}\n\n{_align(_abridge(exhibit))}\n\n")
    return out.getvalue().rstrip() + "\n"


def _abridge(exhibit: Exhibit) -> Exhibit:
    """A terminal has room for a curve's means at a few depths."""
    if exhibit.chart not in ("lines", "dots"):
        return exhibit
    means = [kind == "estimate" for _, kind in exhibit.columns]
    rows = [row for row in exhibit.rows if exhibit.columns[0].label != "k" or row[0] in TERMINAL_DEPTHS]
    return replace(
        exhibit,
        columns=[Column(label, "score" if kind == "estimate" else kind) for label, kind in exhibit.columns],
        rows=[[cell[1] if mean else cell for cell, mean in zip(row, means, strict=True)] for row in rows],
    )


def _align(exhibit: Exhibit) -> str:
    rows = [[label for label, _ in exhibit.columns], *shown_rows(exhibit)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    pads = [str.ljust if kind == "text" else str.rjust for _, kind in exhibit.columns]
    return "\n".join(
        "  ".join(pad(cell, width) for cell, width, pad in zip(row, widths, pads, strict=True)).rstrip() for row in rows
    )
