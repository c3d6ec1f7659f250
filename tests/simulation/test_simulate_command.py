import json
import tracemalloc
from pathlib import Path

import pytest
from typer.testing import CliRunner

from workbench import InputError, simulate
from workbench.cli import app
from workbench.report.figures import new_figure, save_figure
from workbench.runtime.outputs import Outputs


def run(*arguments):
    return CliRunner().invoke(app, ["simulate", *arguments])


def test_trials_are_labelled_as_evidence():
    assert "evidence" not in run("thresholds", "--eps", "0.1").stdout
    assert "evidence, not proof" in run("thresholds", "--eps", "0.1", "--trials", "10").stdout


def test_json():
    data = json.loads(run("thresholds", "--eps", "0.1", "--m", "2", "--json").stdout)
    assert (data["eps"], data["least_m"], data["m0"], data["rows"][0]["fraction"]) == (
        "1/10",
        29,
        30,
        "81/100",
    )


def test_trials_depend_on_the_seed_alone():
    def last(seed, m):
        return simulate("intervals", 0.1, m=m, trials=5000, seed=seed).rows[-1]

    assert last(1, 20) == last(1, "5, 20") != last(2, 20)


def test_memory_does_not_grow_with_the_trials():
    peaks = []
    for trials in (1, 1000, 20_000):
        tracemalloc.start()
        simulate("intervals", 0.1, m=1000, trials=trials)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_atoms_from_a_file_are_as_inline(write):
    write("atoms.csv", "x;weight\n0,25;1\n0,5;2\n0,75;1\n")
    inline = simulate("thresholds", 0.3, distribution="(1/4, 1/4), (1/2, 1/2), (3/4, 1/4)")
    assert simulate("thresholds", 0.3, distribution=Path("atoms.csv")).rows == inline.rows
    assert inline.least_m == 5


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_name_sets_the_format(name, start, tmp_path):
    save_figure(new_figure(1, 1), tmp_path / name, Outputs(print))
    assert [(path.name, path.read_bytes()[: len(start)]) for path in tmp_path.iterdir()] == [(name, start)]


def test_a_plot_shows_each_series_and_keeps_names_as_text(write):
    write("t.csv", "$\\bad{$,1,0\n$h$,0,0\n")
    assert run('table("t.csv")', "--eps", "0.4", "--trials", "20", "--plot", "a.svg").exit_code == 0
    drawing = Path("a.svg").read_text(encoding="utf-8")
    assert all(text in drawing for text in ("$\\bad{$", "exact", "evidence", "bound", "least m = 5"))


def test_a_plot_that_cannot_be_saved_leaves_nothing(write):
    write("a.svg/kept", "")
    result = run("interval_unions", "--eps", "0.1", "--plot", "a.jpg", "--json")
    assert result.exit_code == 2 and ".svg, .png or .pdf" in json.loads(result.stdout)["error"]
    with pytest.raises(InputError, match="cannot write"):
        save_figure(new_figure(1, 1), Path("a.svg"), Outputs(print))
    assert [path.name for path in Path().iterdir()] == ["a.svg"]


@pytest.mark.parametrize(
    ("family", "options", "cause"),
    [
        ("sine", {}, "no ERM"),
        ("thresholds", {"eps": 0}, "eps is"),
        ("thresholds", {"eps": "pi"}, "rational"),
        ("thresholds", {"delta": 1}, "delta"),
        ("thresholds", {"noise": 0.1}, "without noise"),
        ("thresholds", {"target": 2}, "lies in"),
        ("thresholds", {"m": "1,000"}, "not 1,000"),
        ("thresholds", {"m": "1..900"}, "sample sizes"),
        ("thresholds", {"m": 10**9, "trials": 1}, "too large"),
        ("thresholds", {"trials": 0}, "trials"),
        ("thresholds", {"distribution": "normal"}, "a distribution is"),
        ("thresholds", {"distribution": "(0.5, -1)"}, "negative"),
        ("thresholds", {"distribution": "0.5, 2"}, "outside"),
        ("thresholds", {"without_empty": True}, "only `intervals`"),
        ("intervals", {"target": "0, 0.1, 0.2, 0.3"}, "allows 1"),
        ("interval_unions", {"target": "[0, 0.5], [0.2, 1]"}, "overlap"),
        ("coordinates(3)", {"target": 4}, "no hypothesis"),
        ("parities(2)", {"distribution": "(0, 2)"}, "outside"),
    ],
)
def test_bad_input(family, options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(family, **{"eps": 0.1, **options})


def test_the_time_limit_ends_long_trials():
    result = run("intervals", "--eps", "0.1", "--trials", "1000000000", "--timeout", "0.05", "--json")
    assert result.exit_code == 1 and "time limit" in json.loads(result.stdout)["error"]
