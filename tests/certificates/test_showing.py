"""What `recheck` prints is the statement that the kernel accepted, whatever names a certificate uses."""

import json

import pytest

from workbench.certificates.encoding import Encoder
from workbench.certificates.reading import Certificate, Heading
from workbench.certificates.rechecking import replay_file
from workbench.certificates.replay import Replay
from workbench.certificates.showing import shown
from workbench.kernel.build import eq, forall, ge, gt, listed_set, lt
from workbench.kernel.oracles.classes import FormulaClass, class_term
from workbench.kernel.smt import conclude
from workbench.kernel.sorts import BOOL, REAL, KernelError, Type, set_type
from workbench.kernel.statement import Statement
from workbench.kernel.terms import Def, Lam, Lit, Num, Var, lam, op
from workbench.kernel.verdict import accept
from workbench.language.documents.drafts import parse_document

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
