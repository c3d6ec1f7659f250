import ast
import json
import pickle
import random
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from workbench.certificates import reading, rechecking, second_solver
from workbench.certificates.encoding import Encoder
from workbench.certificates.format_one import FORMER_RULES
from workbench.certificates.rechecking import recheck, replay_file
from workbench.certificates.replay import Replay
from workbench.certificates.showing import shown
from workbench.certificates.vocabulary import ASKING_Z3, FORMAT
from workbench.faults import InputError
from workbench.kernel.build import forall, gt
from workbench.kernel.oracles.classes import TableClass, class_term
from workbench.kernel.oracles.tables import table_search
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import KernelError
from workbench.kernel.statement import Statement
from workbench.kernel.terms import Num, Var
from workbench.kernel.theorem import assume
from workbench.kernel.verdict import accept
from workbench.language.model.setting import Setting

HERE = Path(__file__).parent
# Written by the first release. Every later one must read these files as they are.
STORED = HERE / "format_1"
KERNEL = HERE.parents[1] / "workbench" / "kernel"
ESTABLISHED = {
    "tangent": ("proved", "exp(x) >= 1 + x"),
    "decay": ("proved", "assume 0 < eps < 1; show 1 - eps <= exp(-eps)"),
    "trusting": ("conditional", "assume x > 1; show x^3 > 0"),
    "rays_vc": ("proved", "VCdim(rays) = 1"),
    "no_mistakes": (
        "proved",
        "given H; assume h in hypotheses; h in H; show Pr[Rhat(h) = 0] = (1 - R(h))^m",
    ),
    "squares_grow": ("refuted", "assume x > 0; show x^2 >= x"),
    "rays_shatter_two": ("refuted", "shatters(rays, {1, 2})"),
    "no_deviation": ("refuted", "given H; show forall h in H: Pr[Rhat(h) = R(h)] = 1"),
}
# The first of these does not say why the formula of its class is defined.
ALSO_STORED = {
    "waves_are_a_class": ("proved", "{1} in waves or not {1} in waves"),
    "gap_is_small": ("proved", "given H; assume h in hypotheses; h in H; show E[gap(h)] <= 1"),
    "few_labelings": ("proved", "growth(intervals, 5) <= 16"),  # by `sauer_lemma`, then a rule of the kernel
    "factors": (
        "proved",
        "given H; assume h in hypotheses; h in H; "
        "show E[exp(sum(i in 1..m: indicator(y[i])))] = E[u, v: exp(indicator(v))]^m",
    ),
    "seldom_large": (
        "proved",
        "given H; assume h in hypotheses; h in H; t > 0; show Pr[Rhat(h) >= t] <= E[Rhat(h)]/t",
    ),
    "some_member_strays": (
        "proved",
        "given finite H; assume eps > 0; "
        "show Pr[exists h in H: abs(R(h) - Rhat(h)) > eps] <= 2*|H|*exp(-2*m*eps^2)",
    ),
    "supremum_in_a_step": (  # its last step is a former rule, which names the sample otherwise now
        "proved",
        "given finite H; show Pr[sup(h in H: R(h) - Rhat(h)) >= t] <= Pr[exists h in H: R(h) - Rhat(h) >= t]",
    ),
    "target_fits": ("proved", "given H, realizable; show Pr[f(x[1]) = y[1]] = 1"),
    "small_gap": (
        "proved",
        "given H, realizable; assume g in X -> R; measurable(f); measurable(g); 0 < eps < 1; "
        "show Pr[gap(g) > eps] <= exp(-eps*m)",
    ),
}


def file_of(claim, folder=STORED):
    (path,) = folder.glob(f"*.{claim}.*")
    return path


def results(folder, **options):
    return {result.heading.name: result for _, result in recheck(folder, 60, **options)}


def changed(folder, claim, /, **changes):
    path = folder / file_of(claim).name
    path.write_text(json.dumps(json.loads(file_of(claim).read_text()) | changes))
    return path


def former_rules_in(path):
    return {node[0] for node in json.loads(path.read_text())["nodes"]}.intersection(FORMER_RULES)


def test_the_stored_certificates_use_every_former_rule():
    assert set().union(*map(former_rules_in, STORED.iterdir())) == set(FORMER_RULES)


def test_an_accepted_theorem_has_the_bound_names_of_its_statement():
    x, y = Var("x"), Var("y")
    stated, renamed = (forall(one, gt(one, 0)) for one in (x, y))
    _, (_, proof, _) = accept(Statement((renamed,), stated), assume(renamed), []).theorem.origin
    assert proof.formula is stated


def test_a_later_format_has_no_former_rule(tmp_path):
    with pytest.raises(InputError, match="there is no node"):
        replay_file(changed(tmp_path, "target_fits", format=FORMAT), {})


def test_the_stored_certificates_still_open():
    found = results(STORED)
    assert {
        name: (result.verdict, result.statement) for name, result in found.items()
    } == ESTABLISHED | ALSO_STORED
    assert found["trusting"].cites == ("cube: assume x > 1; show x^3 > x",)
    assert found["rays_vc"].where == ("rays = (x) -> x >= a",)
    assert [name for name, result in found.items() if not result.as_expected(strict=True)] == ["trusting"]


@pytest.mark.slow
def test_what_check_writes_is_rechecked(command, tmp_path):
    assert command("check", HERE / "sample.wb", "--jobs", "1", "--certificates", tmp_path).returncode == 0
    assert {name: (r.verdict, r.statement) for name, r in results(tmp_path).items()} == ESTABLISHED
    file_of("tangent", tmp_path).unlink()
    assert "not a certificate in this folder" in results(tmp_path)["decay"].message


def test_the_command_replays_without_a_search(tmp_path):
    """The jobs run in the command's own process here, so that all their imports show."""
    current = {claim: shown for claim, shown in ESTABLISHED.items() if not former_rules_in(file_of(claim))}
    for claim in current:
        changed(tmp_path, claim, format=FORMAT)
    code = f"""
import sys
from workbench.certificates import rechecking
from workbench.cli import app
rechecking.run_limited = lambda function, arguments, _: function(*arguments)
status = app(["recheck", {str(tmp_path)!r}, "--json", "--strict"], standalone_mode=False)
print(status, *sys.modules, file=sys.stderr)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    status, *modules = run.stderr.split()
    assert status == "1"
    assert {c["name"]: (c["verdict"], c["statement"]) for c in json.loads(run.stdout)["claims"]} == current
    ours = {name.split(".")[1] for name in modules if name.startswith("workbench.")}
    assert ours <= {"kernel", "certificates", "language", "cli", "datafiles", "faults", "runtime"}
    assert not {"sympy", "numpy"} & set(modules)


def test_half_a_table_search_from_another_process_keeps_its_evidence():
    family = class_term(TableClass("t", ((Fraction(0),), (Fraction(1),)), (1, 2), 2))
    half = table_search(family, 2, 1)
    own, received = Encoder({}), Encoder({})
    own.add(half)
    received.add(pickle.loads(pickle.dumps(half)))
    assert received.nodes == own.nodes


def test_a_folder_without_certificates_is_no_success(tmp_path):
    with pytest.raises(InputError, match="no certificate"):
        results(tmp_path)


def test_references_stay_inside_the_folder_and_form_no_circle(tmp_path):
    (folder := tmp_path / "inner").mkdir()
    shutil.copy(file_of("tangent"), tmp_path)
    changed(folder, "decay", uses=[f"../{file_of('tangent').name}"])
    changed(folder, "rays_vc", uses=[file_of("trusting").name])
    changed(folder, "trusting", uses=[file_of("rays_vc").name])
    found = results(folder)
    assert "not a certificate in this folder" in found["decay"].message
    assert all("circle" in found[name].message for name in ("rays_vc", "trusting"))


def test_an_expected_verdict_does_not_excuse_bad_evidence(tmp_path):
    changed(tmp_path, "tangent", nodes=[], claim={"name": "a", "file": "a", "line": 1, "expect": "error"})
    assert not results(tmp_path)["a"].as_expected(strict=False)


REAL = [["Tuple"], ["Type", "Real", 0], ["Var", "x", 1]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 3}, "has format 3"),
        ({"uses": [1]}, "not a certificate"),
        ({"evidence": {}}, "expected a statement"),
        ({"nodes": [["Tuple", 0]]}, "node 0: .* earlier node"),
        ({"nodes": [["Tuple"], ["Tuple", -1]]}, "node 1: .* earlier node"),
        ({"nodes": [["Tuple", 0.5]]}, "earlier node"),
        ({"nodes": [[]]}, "starts with its kind"),
        ({"nodes": [["_infer"]]}, "no node '_infer'"),
        ({"nodes": [["received"]]}, "no node"),
        ({"nodes": [["certificate", "other.json"]]}, "no node"),
        ({"nodes": [["Integer", "9" * 1_000_001]]}, "at most 1,000,000 digits"),
        ({"nodes": [["exp_positive", "x"]]}, "wrong kind"),
        ({"nodes": [["exp_positive"]]}, "does not take 0"),
        ({"nodes": [*REAL, ["Integer", "-1"], ["growth_range", 2, 3]]}, "`size` of growth_range"),
        (
            {"nodes": [*REAL, ["Integer", "0"], ["Bound", 3, 1], ["Tuple", 4], ["rewrite", 2, 5, 5]]},
            "`olds` of rewrite",
        ),
        ({"nodes": [*REAL, ["Lit", "x", 1]]}, "a constant is"),
        ({"nodes": [["Tuple"], ["Type", "Fun", 0]]}, "wrong number"),
    ],
)
def test_a_malformed_certificate_is_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        replay_file(changed(tmp_path, "tangent", **changes), {})


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x00", b"[" * 100_000, b"[]", b'{"format": 1', b"9" * 9000], ids=range(6)
)
def test_a_file_that_is_no_certificate_is_refused(tmp_path, content):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=r"not JSON|not a certificate"):
        replay_file(tmp_path / "a.json", {})


def test_a_huge_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="at most 1 MB"):
        replay_file(changed(tmp_path, "tangent", padding=" " * 2**20), {})


def test_endless_work_meets_the_time_limit(tmp_path):
    doubling = [["Tuple"], *(["Tuple", n, n] for n in range(200))]
    changed(tmp_path, "tangent", nodes=[*doubling, ["Set", 200]])
    ((_, result),) = recheck(tmp_path, 0.2)
    assert (result.verdict, result.statement) == ("unknown", None)
    assert "time limit" in result.message


def value(term, x):
    """Plain fractions, which share nothing with the kernel's evaluation."""
    if isinstance(term, Num | Var):
        return term.value if isinstance(term, Num) else x
    a, b = (value(part, x) for part in term.args)
    if term.name == "pow":
        return a ** int(b)
    return {"gt": a > b, "ge": a >= b, "lt": a < b, "le": a <= b, "eq": a == b, "add": a + b, "mul": a * b}[
        term.name
    ]


def mutant(nodes, generator):
    nodes = [list(node) for node in nodes]
    position = generator.choice([n for n, node in enumerate(nodes) if n and len(node) > 1])
    node = nodes[position]
    place = generator.randrange(1, len(node))
    if node[0] == "Integer":
        node[1] = str(generator.randint(-3, 5))
    elif node[0] == "Op" and place == 1:
        node[1] = generator.choice(["gt", "ge", "lt", "le", "eq", "add", "mul"])
    else:
        old = node[place]
        alike = [n for n in range(position) if type(old) is int and nodes[n][0] == nodes[old][0]]
        node[place] = generator.choice(alike or range(position))
    return nodes


@pytest.mark.parametrize("claim", ["trusting", "squares_grow"])
def test_no_mutant_establishes_a_false_statement(claim):
    original, generator = reading.read_certificate(file_of(claim)), random.Random(8)
    grid = [Fraction(n, 8) for n in range(-48, 49) if n]
    statements, refused = set(), 0
    for _ in range(150):
        certificate = reading.Certificate(
            original.heading, original.evidence, mutant(original.nodes, generator)
        )
        try:
            verdict = Replay(certificate, {}).verdict
        except (InputError, KernelError):
            refused += 1
            continue
        statement = verdict.statement
        statements.add(statement)
        holding = list(statement.assumptions)
        if claim == "trusting":
            holding += [formula for _, formula in verdict.theorem.cites]
        points = (
            grid if claim == "trusting" else [value(term, None) for term in verdict.terms.values()] or grid
        )
        fails = any(all(value(p, x) for p in holding) and not value(statement.conclusion, x) for x in points)
        assert fails == (claim == "squares_grow")
    assert refused > 50
    assert len(statements) > 3


def statement_line(statement):
    return shown([statement]).statements[0]


def test_a_setting_is_abbreviated_only_where_it_is_exact():
    given, goal = Setting(finite=True).assumptions, gt(Var("x"), 0)
    assert statement_line(Statement(given, goal)) == "given finite H; show x > 0"
    assert statement_line(Statement(given[:-1], goal)).startswith("given H; assume finite(H)")
    weaker = statement_line(Statement((given[0], gt(Var("m"), 9), *given[2:]), goal))
    assert "given" not in weaker
    assert "m > 9" in weaker


def test_the_vocabulary_follows_the_kernel():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in KERNEL.rglob("*.py")]
    defined = [n for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef | ast.ClassDef)]
    rules = [node.name for node in defined if "rule" in map(ast.unparse, node.decorator_list)]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    axioms = [call.args[0].value for call in calls if ast.unparse(call.func) == "Axiom"]
    assert sorted(rules + axioms) == sorted(RULES)
    names = [(f.name, {node.id for node in ast.walk(f) if isinstance(node, ast.Name)}) for f in defined]
    asking = {"attempt"}
    while more := {name for name, used in names if used & asking} - asking:
        asking |= more
    assert asking & set(rules) == ASKING_Z3


def test_cvc5_tells_its_three_answers_apart():
    pytest.importorskip("cvc5")
    x = Var("x")
    true, false = (second_solver.script(goal, [], "linear") for goal in (gt(x + 1, x), gt(x, 0)))
    assert second_solver.ask_cvc5([true, true, false, "(assert"]) == second_solver.Opinion(2, 1, 1)


def test_what_cvc5_contradicts_is_not_established(monkeypatch, tmp_path):
    pytest.importorskip("cvc5")
    for claim in ("tangent", "decay"):
        shutil.copy(file_of(claim), tmp_path)
    monkeypatch.setattr(rechecking, "run_limited", lambda function, arguments, _: function(*arguments))
    assert results(tmp_path, with_cvc5=True)["tangent"].opinion.confirmed > 0
    monkeypatch.setattr(second_solver, "_has_model", lambda _: True)
    assert {result.verdict for result in results(tmp_path, with_cvc5=True).values()} == {"rejected"}
