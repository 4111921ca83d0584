from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.reporting.charts import as_svg
from judging.reporting.exhibits import Column, Exhibit, Findings, Section, columns
from judging.reporting.tables import as_csv, as_html, as_latex, as_text

ODD = "=R&D_<b>\x1b 5%"
EXHIBIT = Exhibit(
    "areas",
    "By area",
    "A note.",
    [Column("Area"), Column("n", "count"), Column("nDCG", "estimate"), Column("p", "p")],
    [[ODD, 1200, [1200, 0.5, 0.25], 1e-9], ["[Saúde]", 1, [1, 0.125, None], None]],
)


def test_csv_has_full_figures_and_no_formulas():
    assert as_csv(EXHIBIT).splitlines() == [
        "Area,n,nDCG,nDCG low,nDCG high,nDCG n,p",
        f"'{ODD},1200,0.5,0.25,0.75,1200,1e-09",
        "[Saúde],1,0.125,,,1,",
    ]


def test_latex_escapes_text():
    assert as_latex(EXHIBIT).splitlines()[8:10] == [
        r"=R\&D\_\ensuremath{<}b\ensuremath{>} 5\% & 1,200 & 0.5000 \ensuremath{\pm} 0.2500 & \ensuremath{<} 0.0001 \\",
        r"{}[Sa\'ude] & 1 & 0.1250 & {\textendash} \\",
    ]


def test_text_stays_text_in_a_page_and_in_a_terminal():
    assert '<th scope="row">=R&amp;D_&lt;b&gt; 5%</th>' in as_html(EXHIBIT)
    assert "=R&D_<b> 5%  1,200  0.5000 ± 0.2500  < 0.0001" in as_text(Findings([Section("s", "S", "", [EXHIBIT])]))


def test_no_two_series_look_alike_in_black_and_white():
    heads = [Column("k"), *columns("score", "abcdefghijkl")]
    svg = ElementTree.fromstring(as_svg(Exhibit("s", "", "", heads, [[1, *[0.5] * 12]], "lines")))
    markers = svg.findall("{*}path")[:12]
    assert len({(marker.get("d"), marker.get("fill-opacity")) for marker in markers}) == 12


share = st.none() | st.floats(0, 1)


@pytest.mark.parametrize("chart", ["lines", "dots", "shares", "intervals"])
@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.text(), *[st.tuples(st.just(2), share, share)] * 4), min_size=1, max_size=20))
def test_any_table_gives_a_well_formed_chart(chart, rows):
    exhibit = Exhibit("s", ODD, "", [Column("Area"), *columns("estimate", "abcd")], rows, chart)
    svg = ElementTree.fromstring(as_svg(exhibit, standalone=True))
    assert {element.tag.split("}")[1] for element in svg} <= {"title", "rect", "text", "line", "path", "polyline"}
    assert not any("nan" in value for element in svg for value in element.attrib.values())
