"""Kinds of things, the current setting and definitions: what they mean, and what is refused."""

import random

import pytest

from workbench.faults import InputError
from workbench.kernel import build
from workbench.kernel.build import TRUE, conj, eq, exists, forall, gt, implies
from workbench.kernel.sorts import REAL, function_type, set_type
from workbench.kernel.terms import Var, lam, op
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim, read_formula
from workbench.language.model.claims import Claim
from workbench.language.model.setting import (
    EXAMPLE,
    HYPOTHESIS,
    LEARNER,
    POINT,
    RISK,
    D,
    H,
    M,
    S,
    Setting,
    on,
    probability,
    risk,
)
from workbench.language.printing.latex_printing import to_latex
from workbench.language.printing.plain_text import statement_text, to_text

DEFINITIONS = """\
define gap(g in X -> R) = P[u: f(u) and (forall i in 1..m: y[i] implies g(u) < g(x[i]))]
define ray(a) on R = {u in R: u >= a}
define worst = sup(h in H: R(h))
define other(h in hypotheses) = {u in X: not h(u)}
define fits(h in hypotheses) = Rhat(h) = 0
define two = 2
define lazy(h in hypotheses) = learner(h)
"""
DECLARED = "h in hypotheses; T subset X; g in X -> R; A in learners; w in sequences; p in R^3; H in classes"
h, T, u, z = Var("h", HYPOTHESIS), Var("T", HYPOTHESIS), Var("u", POINT), Var("z", EXAMPLE)
A, g = Var("A", LEARNER.type), Var("g", function_type(POINT, REAL))
w, k = Var("w", function_type(REAL, REAL)), Var("k")


def entry(*lines, above=DEFINITIONS):
    return parse_document(above + "\n  ".join(["claim c", *lines]), "c.wb").claims[-1]


def claim(*lines):
    found = entry(*lines)
    assert isinstance(found, Claim), (lines, found.fault)
    return found


def shown(text, given="X"):
    return claim(f"given {given}", f"assume {DECLARED}", f"show {text}").show.term


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("P[u, v: h(u) != v] > 0", gt(op("prob", D, lam(z, op("ne", h(op("fst", z)), op("snd", z)))), 0)),
        ("E[u: g(u)^2] > 0", gt(op("mean", D, lam(z, g(op("fst", z)) ** 2)), 0)),
        ("Pr[y[1] = 0] > 0", gt(probability(op("not", op("snd", S(1)))), 0)),
        ("Pr[R(A(S)) > 0] > 0", gt(probability(gt(risk(A(M, S)), 0)), 0)),
        ("forall u in T: h(u) = 1", build.is_subset(T, h)),
        ("exists u in X: 0 != h(u)", exists(u, h(u))),
        ("forall h subset T: h in H", forall(h, implies(build.is_subset(h, T), H(h)))),
        ("sum(h subset T: |h|) > 0", gt(op("sum", build.subsets(T), lam(h, op("card", h))), 0)),
        ("max(u in T: g(u)) > 0", gt(-op("least", T, lam(u, -g(u))), 0)),
        ("inf(h in H: R(h)) > 0", gt(op("inf", H, lam(h, risk(h))), 0)),
        ("finite({g(u) for u in T})", op("finite", build.image(T, g))),
        ("T = {u in T: h(u)}", eq(T, lam(u, conj(T(u), h(u))))),
        ("T != {}", op("ne", T, build.listed_set(POINT, []))),
        ("h = some(h in H: h = T)", eq(h, op("choose", lam(h, conj(H(h), eq(h, T)))))),
        ("A = learner(h)", eq(A, lam(M, lam(S, h)))),
        ("2 w[k]^2 > 0", gt(2 * w(k) ** 2, 0)),
        ("0 = if k > 0 then 1 else k + 1", eq(0, op("ite", gt(k, 0), 1, k + 1))),
        ("D = uniform(T, h)", eq(D, op("uniform", T, lam(u, op("pair", u, h(u)))))),
        ("under(uniform(T, h): R(h)) = 0", eq(RISK(op("uniform", T, lam(u, op("pair", u, h(u)))), h), 0)),
        (
            "forall D in distributions: forall m: Pr[R(A(S)) > 0] > 0",
            forall(D, forall(M, gt(probability(gt(risk(A(M, S)), 0)), 0))),
        ),
    ],
)
def test_what_a_text_means(text, term):
    assert shown(text) == term


def test_settings():
    assert claim("given H on R^2", "show m > 0").setting == Setting(point=build.point_type(2))
    assert claim("given X = R", "show m > 0").setting == Setting(point=REAL, has_class=False)
    named = claim("given finite H = {ray(a) for a in T}", "assume T subset R; h in H", "show h(1)")
    assert named.setting == Setting(finite=True, point=REAL)
    assert named.assumptions[0].term.children[0] == on(REAL, H)
    assert named.show.term == Var("h", set_type(REAL))(1)


def test_a_users_learner_is_not_erm():
    text = "Pr[R(A(S)) = R(erm)] = 1"
    term = read_claim(text, "A in learners", "H").show.term
    assert {A, LEARNER} <= term.free and A != LEARNER
    assert to_text(term) == text


def test_a_let_keeps_its_outer_meaning():
    term = claim(
        "given X", "assume h subset X", "let r = R(h)", "show forall D in distributions: r = R(h)"
    ).show.term
    other = Var("other", D.type)
    assert term == forall(other, eq(risk(h), RISK(other, h)))
    assert to_text(term) == "forall D' in distributions: R(h) = under(D': R(h))"


def test_a_definition_takes_the_current_things_and_the_points_of_its_arguments():
    use = shown("forall D in distributions: worst = 0").children[0](D).children[0]
    assert build.spine(use)[1] == (D, H)
    assert build.unfolded(use) == shown("sup(h in H: R(h)) = 0").children[0]
    assert claim("show 1 in other(ray(2))").show.term.children[0].type == set_type(REAL)
    assert shown("forall two: two > 0") == forall(k, gt(k, 0))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("if + else + for + subset + some + X + P + fix > 0", "a + b + c + d + g + h + i + j > 0"),
        ("forall u in {1, a}: u(1 - u) <= P(1 - u)", "forall u in {1, a}: u*(1 - u) <= b*(1 - u)"),
    ],
)
def test_the_new_words_are_still_names(text, plain):
    term, wanted = read_formula(text), read_formula(plain)
    for old, new in zip(build.variables([term]), build.variables([wanted]), strict=True):
        term, wanted = lam(old, term), lam(new, wanted)
    assert term == wanted


@pytest.mark.parametrize(
    ("given", "show", "words"),
    [
        ("X", "h + 1 > 0", "`h` is a hypothesis, but a number must stand here"),
        ("X", "g(1) > 0", "expected a point of X"),
        ("X", "h = g", "`g` is a function from a point of X to a number"),
        ("X", "forall u in X: q(u) > 0", "not known as a function"),
        ("X", "forall u in X: g(u)(1 - k) > 0", r"write `\*`"),
        ("X", "forall u in X: g(u, u) > 0", "too many"),
        ("X", "forall u in X: h(u) = 2", "0 or 1"),
        ("X", "(k > 0) = 1", "expected a statement"),
        ("X", "p[4] > 0", "from 1 to 3"),
        ("X", "forall u in R^0: true", "dimension"),
        ("X", "sum(u in X: 1) > 0", "finite set"),
        ("X", "g = function(u in T: 1)", "compare the values"),
        ("X", "T = {u, v in X: true}", "one name"),
        ("X", "T = {h(u) for u in X}", "statements"),
        ("X", "0 = if k > 0 then 1", "`else`"),
        ("X", "0 = if k > 0 then 1 else h", "hypothesis"),
        ("X", "P[R(h) > 0] > 0", r"Pr\["),
        ("X", "P[u, u: true] > 0", "different names"),
        ("X", "measurable(k)", "a function or a set"),
        ("X", "finite(k)", "a set must stand"),
        ("X", "T subset H", "a class must stand"),
        ("X", "Pr[R(erm) > 0] > 0", "needs a class"),
        ("X", "y[1]", "depends on the sample"),
        ("X", "R(A(S)) > 0", "depends on the sample"),
        ("X", "P[u: y[1]] > 0", "depends on the sample"),
        ("X", "under(D: fits(h))", "depends on the sample"),
        ("X", "Pr[y[1]] > y", "rename the number"),
        ("X", "Pr[R(A(S)) > S] > 0", "rename the number"),
        ("X", "Pr[forall m in N: Rhat(h) > 0] > 0", "bound anew"),
        ("X", "Pr[forall D in distributions: y[1]] > 0", "bound anew"),
        ("X", "forall m > Pr[true]: true", "mentions it"),
        ("X", "forall m in X: true", "sample size"),
        ("X", "Pr[gap(g) > 0] > 0", "realizable"),
        ("X", "gap > 0", r"`gap\(g\)`"),
        ("X", "R(ray(1)) > 0", "expected a hypothesis"),
        ("X", "two = other(h, h)", "has 2 of these"),
        ("X", "VCdim((x) -> if x > a then true else false) = 1", "formula of a class"),
        ("X", "VCdim((x) -> w[1] > x) = 1", "formula of a class"),
        ("H", "forall m in N: true", "sample size"),
        ("H", "forall D in distributions: Pr[R(erm) > 0] > 0", "outer setting"),
        ("H", "forall H in classes: Pr[R(erm) > 0] > 0", "outer setting"),
        ("H", "A = learner(erm)", "outer setting"),
        ("finite H", "under(D: R(best)) > 0", "outer setting"),
        ("H, realizable", "under(uniform(T, h): R(f)) = 0", "outer setting"),
        ("H, realizable", "forall D in distributions: Pr[gap(g) > 0] > 0", "outer setting"),
        ("H, realizable", "forall f in H: true", "fixed meaning"),
        ("X, realizable", "true", "without a class"),
        ("H on X", "true", "kind of the points"),
        ("H on R, H = sine", "true", "already said"),
        ("H = 3", "true", "expected a class"),
        ("H = {h in H: true}", "true", "cannot mention `H`"),
    ],
)
def test_what_is_refused(given, show, words):
    with pytest.raises(InputError, match=words) as caught:
        raise entry(f"given {given}", f"assume {DECLARED}", f"show {show}").fault
    assert caught.value.place.line in (9, 11)


@pytest.mark.parametrize(
    "inside",
    [
        "forall D in distributions: Pr[r > 0] > 0",
        "forall m in N: Pr[r > 0] > 0",
        "under(uniform(h, h): Pr[r > 0]) > 0",
        "forall S in samples: r > 0",
        "learner(if r > 0 then h else h) = learner(h)",
    ],
)
def test_the_sample_of_a_let_is_never_captured_by_another(inside):
    fault = entry("given X", "assume h subset X", "let r = Rhat(h)", f"show Pr[{inside}] > 0").fault
    assert "this place has another" in fault.message


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["assume two in N"], "is a definition"),
        (["given X", "assume S in samples"], "belongs to the setting"),
        (["assume erm in learners"], "belongs to the setting"),
        (["given X", "assume h in H"], "assume H in classes"),
        (["given X", "assume T subset X", "let D = uniform(T, T)"], "cannot change"),
        (["assume a in X; a in sequences"], "a sequence must stand"),
        (["assume worst > 0"], "needs a distribution"),
        (["given X", "assume worst > 0"], "needs a class"),
    ],
)
def test_faulty_heads(lines, words):
    assert words in entry(*lines, "show true").fault.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("define c = a + 1", "make it a parameter"),
        ("define c = R(erm)", "cannot stand in a definition"),
        ("define c = c + 1", "itself"),
        ("define c = d\ndefine d = 1", "further down"),
        ("define c(a, a) = a", "already a parameter"),
        ("define c(n in N) = n", "no condition"),
        ("define c(m, h subset X) = Rhat(h)", "bound anew"),
        ("define c = 1\ndefine c = 2", "already taken"),
        ("class c = sine\ndefine c = 2", "already taken"),
        ("define c = 1\n+ 1", None),
        ("define c 1", "expected `=`"),
    ],
)
def test_faulty_definitions(text, words):
    found = parse_document(f"{text}\nclaim a\n  show c = c", "c.wb").claims
    if words is None:
        assert statement_text(found[0]) == "c = c"
    else:
        assert found[0].name == "define c" and words in found[0].fault.message
        assert hasattr(found[-1], "fault")


@pytest.mark.parametrize("name", ["R", "Rhat", "log", "m", "H", "e", "uniform", "sine", "X"])
def test_a_built_in_name_cannot_be_defined(name):
    assert "already taken" in parse_document(f"define {name} = 1", "c.wb").claims[0].fault.message


def test_a_later_definition_does_not_pass_for_a_variable():
    assert (
        "further down"
        in parse_document("claim a\n  show c = c\ndefine c = 1", "c.wb").claims[0].fault.message
    )


def test_definitions_cannot_grow_without_bound():
    chain = "define d0 = 1\n" + "".join(f"define d{n + 1} = d{n} + d{n}\n" for n in range(60))
    message = entry("show d60 > 0", above=chain).fault.message
    assert "parts" in message and message.count("in the definition") == 1


FORMS = {
    "B": [
        "<N> <= <N>",
        "<T>(<U>)",
        "<U> in <T>",
        "<T> = <T>",
        "<T> subset <T>",
        "<T> in <C>",
        "(<B>) and (<B>)",
        "not (<B>)",
        "(<B>) != (<B>)",
        "(<B>) iff (<B>)",
        "forall u in <T>: <B>",
        "exists u in X: <B>",
        "forall h subset <T>: <B>",
        "exists h in <C>: <B>",
        "forall D in distributions: <B>",
        "fits(<T>)",
        "forall m in N: <B>",
        "forall S in samples: <B>",
        "forall H in classes: <B>",
        "exists f in H: <B>",
        "forall g in X -> R: <B>",
        "y[<N>]",
        "finite(<T>)",
        "shatters(<C>, <T>)",
        "VCdim(<C>) <= <N>",
        "if <B> then <B> else <B>",
        "under(uniform(<T>, <T>): <B>)",
        "A = learner(<T>)",
        "measurable(g)",
    ],
    "N": [
        "k",
        "m",
        "two",
        "worst",
        "g(<U>)",
        "w[<N>]",
        "p[2]",
        "p[3]",
        "R(<T>)",
        "Rhat(<T>)",
        "Pr[<B>]",
        "E[<N>]",
        "P[u: <B>]",
        "E[u, v: indicator(v iff (<B>))]",
        "abs(<N>)",
        "(|<T>|)",
        "<N>*<N>",
        "(<N> - <N>)",
        "gap(g)",
        "min(u in <T>: <N>)",
        "sup(h in <C>: <N>)",
        "inf(k > 0: <N>)",
        "sum(h subset <T>: <N>)",
        "sum(u in <T>: <N>)",
        "(if <B> then <N> else <N>)",
        "under(D: <N>)",
        "gap(function(u in X: <N>))",
    ],
    "U": ["u", "u", "x[<N>]", "some(u in <T>: <B>)"],
    "T": [
        "h",
        "T",
        "f",
        "A(S)",
        "other(<T>)",
        "lazy(<T>)(S)",
        "some(h in <C>: <B>)",
        "other({u in <T>: <B>})",
        "other({<U>, <U>})",
        "other({<U> for k in 1..m})",
        "(if <B> then <T> else <T>)",
    ],
    "C": ["H", "H", "{h subset <T>: <B>}", "{<T> for k in R}", "{<T> for u in <T>}", "{<T>}"],
}


def random_text(chance, sort, depth):
    forms = [form for form in FORMS[sort] if depth > 0 or not any(f"<{s}>" in form for s in FORMS)]
    text = chance.choice(forms)
    for part in FORMS:
        while f"<{part}>" in text:
            text = text.replace(f"<{part}>", random_text(chance, part, depth - 1), 1)
    return text


@pytest.mark.parametrize("given", ["X", "X = R", "X = R^2", "X = sequences"])
@pytest.mark.usefixtures("any_free_names")
@pytest.mark.slow
def test_general_terms_read_back(given):
    chance, count = random.Random(given), 0
    head = [f"given {given}", f"assume {DECLARED}; u in X; f in H"]
    for _ in range(50):
        found = entry(*head, f"show Pr[{random_text(chance, 'B', chance.randint(1, 3))}] > 0")
        if not isinstance(found, Claim):
            continue
        count += 1
        text = statement_text(found).replace("; assume", "\n  assume").replace("; show", "\n  show")
        assert {*claim(text).statement.parts, TRUE} == {*found.statement.parts, TRUE}, text
        for printed in (to_text(found.show.term), f"${to_latex(found.show.term)}$"):
            assert claim(*head, f"show {printed}").show.term == found.show.term, printed
    assert count > 25
