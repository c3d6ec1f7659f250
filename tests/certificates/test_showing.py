"""What `recheck` prints is the statement that the kernel accepted, whatever names a certificate uses."""

import json
import re

import pytest

from workbench.certificates.encoding import Encoder
from workbench.certificates.kernel_notation import PREFIX
from workbench.certificates.reading import Certificate, Heading
from workbench.certificates.rechecking import replay_file
from workbench.certificates.replay import Replay
from workbench.certificates.showing import Shown, shown
from workbench.kernel.build import TRUE, eq, forall, ge, gt, listed_set, lt
from workbench.kernel.oracles.classes import FormulaClass, class_term
from workbench.kernel.smt import conclude
from workbench.kernel.sorts import BOOL, REAL, KernelError, Type, distribution_type, set_type
from workbench.kernel.statement import Statement
from workbench.kernel.terms import Def, Lam, Lit, Num, Var, lam, op
from workbench.kernel.verdict import accept
from workbench.language.documents.drafts import parse_document
from workbench.language.model.constants import transformer
from workbench.language.model.kinds import SEQUENCE
from workbench.language.model.sequences import FACTORIAL
from workbench.language.model.vectors import DOT, NORM, SPACE, defined
from workbench.language.printing.plain_text import statement_text

X, A = Var("x"), Var("a")
U, V = Var("u", Type("A")), Var("v", Type("A"))
ONE_POINT = forall(U, forall(V, eq(U, V)))


def rays(label, body=None):
    return class_term(FormulaClass(label, (X,), ge(X, A) if body is None else body))


def text_of(formula):
    found = shown([Statement((), formula)])
    return (*found.statements, *found.where)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (op("vc_finite", rays("(x) -> sin(w*x) >= 0")), ("VCdim((x) -> x >= a) < inf",)),
        (op("vc_finite", rays('table("a.csv")')), ("VCdim((x) -> x >= a) < inf",)),
        (op("vc_finite", rays("halfspaces(2)")), ("VCdim((x) -> x >= a) < inf",)),
        (op("vc_finite", rays("sine")), ("VCdim(C1) < inf", "C1 = (x) -> x >= a")),
        (op("vc_finite", rays("thresholds")), ("VCdim(thresholds) < inf", "thresholds = (x) -> x >= a")),
        (op("vc_finite", rays("", ge(X, Var("e")))), ("VCdim((x) -> x >= e where e in R) < inf",)),
        (gt(Var("1 + x"), 0), ("v1 > 0",)),
        (gt(Var("pi"), 3), ("v1 > 3",)),
        (gt(Var("e"), 2), ("assume e in R; show e > 2",)),
        (gt(Var("e"), op("e")), ("v1 > e",)),
        (eq(Var("eps"), Var("epsilon")), ("eps = v1",)),
        (eq(Var("x"), Var("х")), ("x = v1",)),
        (eq(Def("R", Num(2)), 2), ("d1 = 2", "d1 = 2")),
        (lt(Def("c", Num(1)), Def("c", Num(2))), ("c < d1", "c = 1", "d1 = 2")),
        (eq(Def("log", lam(X, X))(2), 2), ("d1[2] = 2", "d1 = function(x in R: x)")),
        (op("exists", Lam(REAL, gt(X, 0), "y: true or z")), ("exists x': x > 0",)),
    ],
)
def test_a_name_cannot_pass_for_something_else(formula, text):
    assert text_of(formula) == text


def test_what_the_language_cannot_say_is_shown_node_by_node():
    p = Var("p", BOOL)
    assert text_of(eq(p, p)) == ("in the kernel's notation: for all v1: Bool; show (v1 = v1)",)
    other = Var("w", Type("Real "))
    (text,) = text_of(op("implies", ONE_POINT, forall(other, eq(other, other))))
    assert "_1: X." in text
    assert "_1: X2." in text


def test_the_definitions_of_a_claim_are_shown_as_they_can_be_typed():
    lines = ["gap(h in hypotheses) = R(h) - Rhat(h)", "ray(a) = {u in R: u >= a}"]
    show = "given H; assume h in hypotheses; h in H; show E[gap(h)] = 0 and 2 in ray(1)"
    text = "".join(f"define {line}\n" for line in lines) + "claim c\n  given H\n  assume h in H\n"
    claim = parse_document(f"{text}  show E[gap(h)] = 0 and 2 in ray(1)", "c.wb").claims[0]
    found = shown([claim.statement])
    assert (found.statements, found.where) == ((show.replace("2 in ray(1)", "ray(1)(2)"),), tuple(lines))


def read(head, definitions=()):
    lines = re.split("; (?=assume|iterate|random|draw|show)", head)
    text = "".join(f"define {line}\n" for line in definitions) + "\n  ".join(["claim c", *lines])
    return parse_document(text, "c.wb").claims[0]


@pytest.mark.parametrize(
    "head",
    [
        "assume g in R^d; p >= 1; show dot(g, -g) <= norm(g, 1)*norm(g, inf) + norm(g/2, p) + g[1]",
        "assume F in R^d -> R; convex(F); u in R^d; show subgradient(u, F, 0)",
        "assume K subset R^d; u in K; show K subset {x in R^d: norm(x - u) <= 2}",
        "assume a in N -> [0, inf); sum(k in N: a[k]) <= 1; show prod(i in 1..n: a[i]) <= n!",
        "iterate f[0] = 0; f[1] = 1; f[t + 2] = f[t + 1] + f[t]; assume n in N; show f[n] >= 0",
        "assume g in N -> R^d; iterate v[0] = 0; w[0] = 0; v[t + 1] = v[t] + g[t]; "
        "w[t + 1] = w[t] - v[t + 1]; show w[1] = -g[0]",
        "assume l in N -> N -> [0, 1]; iterate w[1][i] = 1 for i in 1..n; "
        "w[t + 1][i] = w[t][i]*exp(-l[t][i]) for i in 1..n; show w[2][1] > 0",
    ],
)
def test_vectors_and_recursions_are_shown_as_they_were_written(head):
    claim = read(head)
    assert statement_text(claim) == head
    assert shown([claim.statement]) == Shown((head,), ())


def test_definitions_are_shown_with_their_vectors():
    lines = ("half(d, w in R^d) = w/2", "at(d, F in R^d -> R, w in R^d) = F(2*w)")
    head = "assume u in R^d; F in R^d -> R; show norm(half(d, u)) <= at(d, F, u)"
    assert shown([read(head, lines).statement]) == Shown((head,), lines)


def test_another_definition_cannot_pass_for_a_built_in_one():
    claim = read("assume u in R^d; show norm(d, u) <= ‖u‖", ["norm(d, w in R^d) = 2*dot(w, w)"])
    assert shown([claim.statement]) == Shown(
        ("assume u in R^d; show d1(d, u) <= norm(u)",), ("d1(d, w in R^d) = 2*dot(w, w)",)
    )
    d, u = Var("d"), Var("u", SEQUENCE)
    for real, arguments in ((DOT, (d, u, u)), (NORM, (d, u)), (FACTORIAL, (d,))):
        other = defined(real.name, tuple(Var(f"p{i}", x.type) for i, x in enumerate(arguments)), Num(0))
        statement, *where = text_of(eq(other(*arguments), real(*arguments)))
        assert "d1" in statement and any(line.startswith("d1 = ") for line in where)


@pytest.mark.parametrize(
    "head",
    [
        "random U, V in [0, 1]; show E[U*V] = E[U]*E[V]",
        "random independent U, V in [0, 1]; show E[U*V] = E[U]*E[V]",
        "random iid U, V in [0, 1]; show E[U*V] = E[U]*E[V]",
        "assume v > 0; random U in R; assume forall s: E[exp(s*U)] <= exp(s^2*v/2); show Var[U] <= v",
        "assume n in N; random independent Z[i] in [0, i] for i in 1..n; show E[Z[1]] <= 1",
        "given finite H, loss in [0, 1]; draw V ~ D^n; show Pr[R(erm) > Rhat(erm, V)] < 1",
        "given countable H; assume sum(h in H: R(h)) <= 1; show E[loss(erm, S[1])] <= 1",
    ],
)
def test_random_variables_are_shown_as_they_were_written(head):
    assert shown([read(head).statement]) == Shown((head,), ())


def test_a_definition_follows_the_loss():
    lines = ("gap(h in hypotheses) = R(h) - Rhat(h)",)
    head = "given H, loss in [0, 1]; show E[sup(h in H: gap(h))] <= 1"
    assert shown([read(head, lines).statement]) == Shown((head,), lines)


def test_what_is_assumed_of_erm_is_shown():
    (note,) = shown([read("given H, loss in [0, 1]; show E[R(erm)] <= 1").statement]).where
    assert "it is assumed that there is one" in note


def test_the_name_of_a_mean_cannot_make_variables_independent_or_equal():
    statement = read("random independent U, V in [0, 1]; show E[U*V] = E[U^2]").statement
    one_name = transformer(lambda _, t: Lam(t.parameter, t.body, "U") if isinstance(t, Lam) else t)
    forged = Statement(statement.assumptions, one_name(statement.conclusion))
    (text,) = shown([forged]).statements
    assert text.startswith(PREFIX) or read(text).statement == statement
    first, second = (Var("~U", distribution_type(kind)) for kind in (REAL, BOOL))
    twins = eq(op("mean", first, lam(X, X)), op("prob", second, Lam(BOOL, TRUE, "U")))
    assert text_of(twins)[0].startswith(f"{PREFIX}for all v1: Dist(Real); for all v2: Dist(Bool)")


def test_a_further_assumption_about_a_random_variable_is_not_hidden():
    statement = read("random U in [0, 1]; show E[U] = 0").statement
    (narrower,) = read("random U in {0}; show E[U] = 0").statement.assumptions
    exists, _ = read("random U in R; assume E[1/U] > 0; show 1 > 0").statement.assumptions
    for extra in (narrower, exists):
        forged = Statement((*statement.assumptions, extra), statement.conclusion)
        assert shown([forged]).statements[0].startswith(PREFIX)


def test_one_loss_cannot_pass_for_another():
    general = read("given H, loss in [0, 1]; assume h in H; show R(h) <= 1").statement
    usual = read("given H; assume h in H; show E[z ~ D: loss(h, z)] = R(h)").statement
    found = shown([Statement(general.assumptions, usual.conclusion)])
    assert found.statements[0].startswith("given X; assume loss in hypotheses -> examples -> R; ")
    assert found.statements[0].endswith("show E[z ~ D: d1(h)(z)] = R(h)")
    assert any(line.startswith("d1 = ") for line in found.where)
    own = read("given H; assume h in H; show loss(h, 1) = R(h)", ["loss(h in hypotheses, k) = 0"]).statement
    assert shown([own]).where == ("loss(h in hypotheses, k) = 0",)


def test_a_dimension_that_may_be_no_integer_is_not_shown_as_one():
    d, u = Var("d"), Var("u", SEQUENCE)
    found = shown([Statement((SPACE(d, u),), ge(NORM(d, u), 0))])
    assert found.statements[0].startswith(PREFIX)
    assert [line.partition(" = ")[0] for line in found.where] == ["space", "norm"]


@pytest.mark.parametrize("body", [ONE_POINT, Def("small", ONE_POINT), op("measurable", lam(U, X))])
def test_a_class_holds_no_type_variable(body):
    with pytest.raises(KernelError, match="type variable"):
        rays("C", body)


def test_a_constant_has_no_type_variable():
    with pytest.raises(KernelError, match="type variable"):
        Lit("data", set_type(Type("A")))


def _without_definedness(family):
    """A certificate for a triviality about the class, as format 1 allows it."""
    point = listed_set(REAL, [Num(1)])
    proof = conclude(eq(family(point), family(point)), [])
    encoder = Encoder({})
    evidence = {"statement": encoder.add(Statement((), proof.formula))}
    nothing = encoder.add(())
    nodes = [*encoder.nodes[: encoder.add(proof) + 1], ("accept", nothing, encoder.add(proof), nothing)]
    return proof, Certificate(Heading("c"), evidence | {"proof": len(nodes) - 1}, [*map(list, nodes)])


@pytest.mark.parametrize("wrap", [lambda family: family, lambda family: Def("K", family)])
def test_a_class_must_be_defined(wrap):
    proof, certificate = _without_definedness(wrap(rays("C", ge(op("log", X), A))))
    with pytest.raises(KernelError, match="defined"):
        accept(Statement((), proof.formula), proof, [])
    with pytest.raises(KernelError, match="defined"):
        Replay(certificate, {})


def test_a_certificate_that_leaves_out_why_its_class_is_defined_still_opens(tmp_path):
    _, certificate = _without_definedness(rays("C", ge(X / (1 + op("exp", A)), 1)))
    claim = {"name": "c\n1 = 2", "file": "c.wb", "line": 1, "expect": None}
    data = {
        "format": 1,
        "claim": claim,
        "uses": [],
        "evidence": certificate.evidence,
        "nodes": certificate.nodes,
    }
    (path := tmp_path / "c.json").write_text(json.dumps(data))
    result = replay_file(path, {}).result
    assert (result.verdict, result.heading.name) == ("proved", "c_1___2")


def test_certificates_about_vectors_are_accepted(write, command):
    proved = "assume u in R^d\n  iterate w[0] = u; w[t + 1] = w[t]/2\n  show dot(w[0], u) = norm(u)^2"
    refuted = "assume u in R^d\n  show norm(u, 1) <= norm(u)\n  expect refuted"
    write("v.wb", f"claim a\n  {proved}\nclaim b\n  {refuted}\n")
    assert command("check", "v.wb", "--certificates", "out").returncode == 0
    done = command("recheck", "out", "--strict", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["claims"][0]["statement"] == proved.replace("\n  ", "; ")
