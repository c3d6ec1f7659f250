import re
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from matplotlib.patches import PathPatch
from typer.testing import CliRunner

from workbench.cli import app
from workbench.kernel.oracles.classes import class_data
from workbench.language.elaboration.standalone import read_claim, read_class, read_points
from workbench.report.drawing.class_scenes import Scene, labelings_scene
from workbench.report.drawing.classifiers import member_to_draw, score
from workbench.report.drawing.labelings import labelings_figure
from workbench.report.drawing.sample_sizes import requirement_of
from workbench.report.pictures import pictures_for

SQUARE = "(0,0), (1,0), (0,1), (1,1)"
GUARANTEE = "Pr[R(erm) > t] <= risk"


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_the_impossible_labelings_are_marked_in_words():
    (picture,) = pictures_for(read_claim("shatters(sine, {1, 2, 3, 4})"), 60)
    found = words(picture.svg())
    assert [name for name, note in pairwise(found) if note == "impossible" and name.isdigit()] == [
        "0010",
        "1000",
    ]
    assert "ω = 3π/2" in found
    assert "14 of the 16" in picture.caption


def test_an_svg_can_stand_in_a_page():
    first, second = pictures_for(read_claim("VCdim(intervals) = 2 and growth(intervals, 3) = 7"), 60)
    svg, other = first.svg(), second.svg()
    assert svg == first.svg() and svg.startswith("<svg") and len(svg) < 20_000 and "<style" not in svg
    ids = [set(re.findall(r' id="([^"]+)"', text)) for text in (svg, other)]
    assert ids[0] and not ids[0] & ids[1]
    assert set(re.findall(r'(?:href="|url\()#?([^")]+)', other)) <= ids[1]
    assert "Sauer's bound" in words(other)
    assert first.pdf().startswith(b"%PDF") and first.pdf() == first.pdf()


@pytest.mark.parametrize(
    ("family", "points"), [("discs", SQUARE), ("stumps(2)", SQUARE), ("intervals", "1, 2, 4")]
)
def test_each_classifier_gives_its_labeling(family, points):
    term, points = read_class(family), read_points(points)
    data, scene = class_data(term), labelings_scene(term, points)
    assert len(scene.members) + len(scene.missing) == 2 ** len(points)
    for labeling, witness in scene.members.items():
        member = member_to_draw(data, points, labeling, witness, 2)
        places = [{x: float(value) for x, value in data.place(point).items()} for point in points]
        assert "".join(str(int(score(data.body, member | place) > 0)) for place in places) == labeling


def test_the_shaded_part_holds_the_discs_and_no_square():
    axes = labelings_figure(labelings_scene(read_class("halfspaces(2)"), read_points(SQUARE))).axes[0]
    regions = [patch.get_path() for patch in axes.patches if isinstance(patch, PathPatch)]
    shaded = {"o": [], "s": []}
    for line in axes.lines:
        for place in line.get_xydata() if line.get_marker() in shaded else ():
            shaded[line.get_marker()].append(any(region.contains_point(place) for region in regions))
    assert (sum(shaded["o"]), len(shaded["o"]), sum(shaded["s"])) == (28, 32, 0)


def test_what_is_not_settled_is_not_called_impossible():
    scene = Scene("$<b>$", None, ((Fraction(0),),), ("0",), {"1": {}})
    found = [text.get_text() for text in labelings_figure(scene).axes[0].texts]
    assert "open" in found and "impossible" not in found and "at least 1 of the 2" in found[0]


def test_the_sample_size_comes_from_the_structure():
    assumed = "0 < t < 1/4; 0 < risk < 1; |H| = 3; log(|H|/risk)/t <= m"
    claim = read_claim(GUARANTEE, assumed, "finite H, realizable")
    size = requirement_of(claim.statement)
    assert size(0.05, 0.05) == 82 and not size(0.3, 0.05) > 0
    (picture,) = pictures_for(claim, 60)
    assert "|H| = 3" in picture.caption and "risk = 0.01" in words(picture.svg())


@pytest.mark.parametrize(
    "claim",
    [
        ("x^2 >= 0",),
        ("VCdim(linear(3)) = 3",),
        ("shatters(sine, {1, 2, 4, 8, 16, 32, 64})",),
        ("shatters(thresholds, {0, 1, 10^400})",),
        ("shatters(thresholds, {0, 1, 10^6})",),
        (GUARANTEE, "m >= 100", "finite H"),
        (GUARANTEE, "t > 1; m >= log(1/risk)/t", "finite H"),
    ],
)
def test_nothing_is_drawn(claim):
    assert pictures_for(read_claim(*claim), 60) == []


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["shatter", "thresholds", "1, 2"], "a.svg", b"<?xml"),
        (["vcdim", "parities(2)", "--json"], "a.png", b"\x89PNG"),
        (["growth", "intervals", "4"], "a.pdf", b"%PDF"),
    ],
)
def test_plot(tmp_path, arguments, name, start):
    assert CliRunner().invoke(app, [*arguments, "--plot", str(tmp_path / name)]).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("family", "name", "message"),
    [
        ("linear(3)", "a.svg", "dimension 3"),
        ("intervals", "a.gif", ".png"),
        ("intervals", "no/a.svg", "cannot write"),
    ],
)
def test_plot_says_why_not(tmp_path, family, name, message):
    result = CliRunner().invoke(app, ["vcdim", family, "--plot", str(tmp_path / name)])
    assert result.exit_code == 2 and message in " ".join(result.output.split())
    assert not list(tmp_path.iterdir())
