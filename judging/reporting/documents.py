"""Findings as parts of a page, as files to download, and as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from expertise.models.studies import Study
from judging.models.findings import Experiment
from judging.reporting.charts import as_svg
from judging.reporting.exhibits import Exhibit, Findings
from judging.reporting.tables import as_csv, as_html, as_latex

STYLESHEETS = ("perito.css", "findings.css")


class Format(NamedTuple):
    label: str
    content_type: str
    write: Callable[[Exhibit], str]


FORMATS = {
    "svg": Format("SVG", "image/svg+xml", partial(as_svg, standalone=True)),
    "csv": Format("CSV", "text/csv", as_csv),
    "tex": Format("LaTeX", "application/x-tex", as_latex),
}


def formats_of(exhibit: Exhibit) -> list[str]:
    return [suffix for suffix in FORMATS if exhibit.chart or suffix != "svg"]


def lay_out(findings: Findings, address: Callable[[Exhibit, str], str]) -> list[dict[str, Any]]:
    """What the template for sections needs. `address` says where an exhibit's file with some suffix is."""

    def draw(exhibit: Exhibit) -> dict[str, Any]:
        return {
            "exhibit": exhibit,
            "chart": exhibit.chart and exhibit.rows and mark_safe(as_svg(exhibit)),
            "table": mark_safe(as_html(exhibit)),
            "files": [(FORMATS[suffix].label, suffix, address(exhibit, suffix)) for suffix in formats_of(exhibit)],
        }

    return [{"section": section, "parts": list(map(draw, section.exhibits))} for section in findings.sections]


def as_document(study: Study, findings: Findings, made_at: datetime) -> str:
    """The report, followed by the learners' results if there are any."""
    chapters = [("Report", findings, made_at)]
    if experiment := Experiment.objects.filter(study=study).first():
        chapters.append(("Learning to rank", Findings.load(experiment.content), experiment.made_at))
    context = {
        "study": study,
        "version": settings.VERSION,
        "style": mark_safe("".join(Path(settings.ASSETS, "static", name).read_text("utf-8") for name in STYLESHEETS)),
        "chapters": [(title, each, at, lay_out(each, _embed)) for title, each, at in chapters],
    }
    return render_to_string("findings/document.html", context)


def _embed(exhibit: Exhibit, suffix: str) -> str:
    _, content_type, write = FORMATS[suffix]
    return f"data:{content_type};charset=utf-8;base64,{b64encode(write(exhibit).encode()).decode()}"
