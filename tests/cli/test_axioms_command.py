import json
from collections import Counter

from typer.testing import CliRunner

from workbench.cli import app
from workbench.kernel.registry import RULES


def run(*arguments):
    result = CliRunner().invoke(app, ["axioms", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_json_lists_exactly_what_the_kernel_assumes():
    entries = json.loads(run("--json"))["axioms"]
    assert sorted(entry["name"] for entry in entries) == sorted(RULES)
    assert all(entry["statement"] for entry in entries)
    said = {entry["name"]: (entry["kind"], entry["statement"]) for entry in entries}
    assert said["exp_of_log"] == ("axiom", "forall a > 0: exp(log(a)) = a")
    assert said["rewrite"] == ("rule", "Equals may be put for equals, under binders too.")
    assert said["arrangement"][0] == "oracle"


def test_the_text_says_all_that_the_json_does():
    entries, text = json.loads(run("--json"))["axioms"], " ".join(run().split())
    assert [entry for entry in entries if f"{entry['name']}: {entry['statement']}" not in text] == []
    counts = Counter(entry["kind"] for entry in entries)
    assert text.endswith(f"{counts['axiom']} axioms, {counts['rule']} rules, {counts['oracle']} oracles")
