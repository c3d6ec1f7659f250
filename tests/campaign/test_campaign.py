"""A slice of the campaign, and evidence that it can fail."""

import ast
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.campaign.oracle.judge import AGREES, NO_OPINION, judge_proved, judge_refuted
from tests.campaign.running import SHARES, run_case

HERE = Path(__file__).parent
TWO_RULES = (("x", "y", "probability", "h1", "h2"), ("1", "1", "1/2", "0", "1"), ("2", "1", "1/2", "1", "1"))


def claim(lines):
    return "claim case\n" + lines.replace(" / ", "\n")


@pytest.mark.slow
@pytest.mark.parametrize("kind", SHARES)
def test_a_slice_finds_no_fault(kind):
    findings = [run_case(0, number, 5, [kind]) for number in range(12 if kind in ("real", "solver") else 5)]
    assert [finding for finding in findings if finding.is_fault] == []
    assert any(finding.opinion == AGREES for finding in findings)


@pytest.mark.parametrize(("plant", "kind"), [("strict_tangent", "rule"), ("types_in_classes", "inference")])
def test_an_unsound_kernel_turns_the_campaign_red(plant, kind):
    arguments = ["--plant", plant, "--kinds", kind, "--count", "20", "--timeout", "5"]
    command = [sys.executable, "-O", "-m", "tests.campaign", *arguments]
    run = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True, timeout=300)
    assert run.returncode == 1
    assert "proved, but false" in run.stdout


@pytest.mark.parametrize(
    ("lines", "opinion"),
    [
        ("show 1 + x <= exp(x)", AGREES),
        ("show 1 + x < exp(x)", "proved, but false"),
        ("assume x >= 0 / show 0*log(x) = 0", "proved, but undefined"),
        ("show x = 0 or x/x = 1", AGREES),
        ("show sqrt(2)^2 = 2", NO_OPINION),
        ("assume x > 1; x < 0 / show x = 5", NO_OPINION),
        ("given H / assume h in H / show E[Rhat(h)] = R(h)", AGREES),
        ("given finite H / show E[Rhat(erm)] = E[R(erm)]", "proved, but false"),
        ("show labelings(halfspaces(2), {(0, 0), (1, 0), (1, 1), (0, 1)}) = 14", AGREES),
        ("show VCdim(intervals) <= 1", "proved, but false"),
        ("show VCdim(intervals) <= 2", NO_OPINION),
    ],
)
def test_the_oracle_on_a_proof(lines, opinion):
    assert judge_proved(claim(lines), Random(0)).startswith(opinion)


@pytest.mark.parametrize(
    ("lines", "table", "opinion"),
    [
        ("show m^2 > m", (), AGREES),
        ("show m^2 >= m", (), "refuted, but true"),
        ("assume m > 1 / show m < 0", (), "refuted, but an assumption"),
        ("show 1/(m - 1) > 0", (), "refuted, but undefined"),
        ("given H, realizable / show E[R(erm)] < 1/4", TWO_RULES, AGREES),
        ("given H, realizable / show E[R(erm)] = 1/4", TWO_RULES, "refuted, but true"),
        ("given H / show E[R(erm)] = 1", TWO_RULES[:2], "refuted, but in a world"),
    ],
)
def test_the_oracle_on_a_counterexample(lines, table, opinion):
    assert judge_refuted(claim(lines), [("m", "1")], table, "").startswith(opinion)


def test_the_oracle_imports_only_itself_mpmath_and_the_standard_library():
    imported = set()
    for path in (HERE / "oracle").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"mpmath"}
