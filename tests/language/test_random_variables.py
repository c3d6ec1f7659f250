"""Reading and printing `random`, `draw`, means and losses (model-labelled)."""

import random
import re
from pathlib import Path

import pytest

from workbench.certificates.showing import shown
from workbench.kernel.build import open_function
from workbench.kernel.terms import Var, lam, op
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim
from workbench.language.model.claims import Claim, Unreadable
from workbench.language.model.kinds import SEQUENCE
from workbench.language.printing.latex_printing import LATEX
from workbench.language.printing.plain_text import Printer, statement_text, to_text

HEADS = (Path(__file__).parent / "random.txt").read_text().splitlines()


def attempt(head, before=""):
    """A line of the claim starts at each of its words, and a step of its proof at each ` / `."""
    lines = re.split("; (?=(?:assume|random|draw|let|show|proof) )", head)
    return parse_document(before + "\n  ".join(["claim c", *lines]).replace(" / ", "\n    "), "c.wb").claims[
        -1
    ]


def read(head, before=""):
    claim = attempt(head, before)
    assert isinstance(claim, Claim), claim.fault.message
    return claim


def rows(table):
    """Each row with the heading above it."""
    found, head = [], ""
    for line in table.replace("@\n    ", "@ ").strip().splitlines():
        if line.startswith("  "):
            found.append((head, *line.strip().split(" @ ")))
        else:
            head = line
    return found


@pytest.mark.parametrize("head", HEADS)
def test_a_claim_prints_as_it_was_written(head):
    assert statement_text(read(head)) == head


@pytest.mark.parametrize("head", HEADS)
def test_its_latex_reads_back(head):
    claim = read(head)
    printer = Printer.of(claim)
    printer.style, printer.name, printer.enclose = LATEX, LATEX.name, LATEX.enclose
    again = read(f"{head.partition('; show ')[0]}; show ${printer.text(claim.show.term)}$")
    assert again.statement == claim.statement


@pytest.mark.parametrize("head", HEADS)
def test_a_certificate_shows_the_same_statement_in_words(head):
    statement = read(head).statement
    assert read(shown([statement]).statements[0]).statement == statement


@pytest.mark.parametrize(
    "head",
    [
        "given measurable H, loss in [0, 1]; show E[sup(h in H: R(h))] <= 1",
        "given measurable countable H; show sum(h in H: R(h)) >= 0",
        "assume n in N; draw Y[i], Z[i] ~ bernoulli(p) for i in 1..n; s ~ signs(n); show E[Y[1]*s[1]] = 0",
        "given H; draw V, W ~ D^m; show E[Rhat(erm, V)] = E[Rhat(erm, W)]",
    ],
)
def test_the_head_keeps_its_form(head):
    assert statement_text(read(head)) == head


@pytest.mark.parametrize(
    ("head", "step"),
    [
        ("random U, V, W in [0, 1]", "U*V <= W + E[U*W]"),
        ("random independent U, V in [0, 1]", "E[V: U*V] = U*E[V]"),
        ("random iid Z[i] in [0, 1] for i in 1..n", "Z[1] <= 1 + Var[Z[2]]"),
        ("given H, loss in [0, 1]; draw V ~ D^n", "Rhat(erm, V) <= Rhat(erm) + loss(erm, V[1])"),
    ],
)
def test_a_step_prints_without_its_claim(head, step):
    (only,) = read(f"{head}; show 1 > 0; proof  / have it: {step}").proof
    assert to_text(only.formula.term) == step


def test_what_only_the_reader_can_say_prints_readably():
    claim = read("random U in [0, inf); V in R; assume E[U*V] <= 1; show 1 > 0")
    assert [to_text(one.term) for one in claim.assumptions[:2]] == [
        "forall U,V in outcomes(U, V): 0 <= U",
        "E[U*V] exists",
    ]
    s, k = Var("s", SEQUENCE), Var("k")
    assert to_text(op("limit", 1, lam(k, s(k)))) == "lim(k in N: s[k]) = 1"
    mean = read("random independent U, V in R; show E[V: V^2] > 0").show.term.children[0]
    assert to_text(open_function(mean.children[1])[1]) == "V^2"


def test_an_outer_value_inside_a_mean_is_told_from_the_variable():
    claim = read("random U in [0, 1]; let g(x) = E[abs(x - U)]; show E[g(U)] <= 1")
    assert statement_text(claim).endswith("show E[E[U' ~ law(U): abs(U - U')]] <= 1")


SAME = r"""
random independent U, V in [0, 1]; show … > 0
  $\mathrm{Var}[U]$ @ Var[U]
  $\operatorname{Var}\left(U + V\right)$ @ Var[U + V]
  $\mathbb{V}[U]$ + 𝕍(V) + $Var(U + 1)$ @ Var[U] + Var[V] + Var[U + 1]
  $\mathrm{Var}(U)^2$ @ Var[U]^2
  $\mathbb{E}_U[\mathrm{Var}_V[UV]]$ @ E[U: Var[V: U*V]]
  $\mathbb{E}_{U,V}[UV]$ @ E[U*V]
  $\mathbb{E}_V \mathbb{E}_{U}[UV]$ @ E[V: E[U: U*V]]
  $\mathbb{E}[E_V[U - V]]$ @ E[U: E[V: U - V]]
  $\mathbb{E}[\Pr_V[U < V] + P_{V}(U > V)]$ @ E[Pr[V: U < V] + Pr[V: U > V]]
  E[E_V[U - V] + Var_V(U*V) + 𝔼_V[U] + ℙ_{V}[U < V]] @ E[E[V: U - V] + Var[V: U*V] + E[V: U] + Pr[V: U < V]]
given H, loss in [0, 1]; assume h in H; A in learners; draw V ~ D^n; sigma ~ signs(m); show E[…] > 0
  $\mathbb{E}_S[\hat R_V(h) - \hat R(h)]$ @ E[S: Rhat(h, V) - Rhat(h)]
  $\mathbb{E}_{S \sim \mathcal D^m}[L_V(h) - L_S(h)]$ @ E[S: Rhat(h, V) - Rhat(h)]
  $\mathbb{E}_{V \sim \mathcal{D}^{\otimes n}}[L_V(A(S))]$ @ E[V: Rhat(A(S), V)]
  $\Pr_{S,V}[\widehat{R}_{V}(h) > L_S(A(S))]$ @ Pr[S, V: Rhat(h, V) > Rhat(A(S))]
  $\mathbb{E}_{\sigma}[\sum_{i=1}^m \sigma_i \ell(h, S_i)]$ @ E[sigma: sum(i in 1..m: sigma[i]*loss(h, S[i]))]
  $\mathbb{E}_{S \sim D^m, \sigma}[\sigma_1 \ell(h, S_1) L_V(h)]$ @
    E[S, sigma: sigma[1]*loss(h, S[1])*Rhat(h, V)]
  $\mathbb{E}_{z \sim D}[\ell(h, z)] + \ell(h, S_m)$ @ E[z ~ D: loss(h, z)] + loss(h, S[m])
  $\mathbb{E}_{\tau \sim \{\pm 1\}^m}[\tau_1]$ @ E[tau ~ signs(m): tau[1]]
  $\mathbb{E}_{B \sim \mathrm{Ber}(1/3)}[B(1 - B)]$ @ E[B ~ bernoulli(1/3): B*(1 - B)]
  E_σ[σ[1]*ℓ(h, V[1])] + 𝔼_{V ∼ Dⁿ}[R̂_V(h)] @ E[sigma: sigma[1]*loss(h, V[1])] + E[V: Rhat(h, V)]
given H; assume h in H; show … > 0
  $\Pr_{S, S' \sim D^m}[L_S(h) < L_{S'}(h)]$ @ E[S: Pr[T ~ D^m: Rhat(h) < Rhat(h, T)]]
  $\Pr_{(x, y) \sim D}[h(x) \ne y]$ @ P[u, v: h(u) != v]
given H; assume h in H; draw P ~ D^n; show E[…] > 0
  $L_P(h)$ @ Rhat(h, P)
assume a, b in N -> R; …; show E[Z[1]] > 0
  random independent $Z_i \in [a_i, b_i]$ for $i \in 1 \ldots n$ @
    random independent Z[i] in [a[i], b[i]] for i in 1..n
  random iid $Z_1, \dots, Z_n \in \{\pm 1\}$ @ random iid Z[i] in {-1, 1} for i in 1..n
  draw $Z_i \sim \mathrm{Bernoulli}(p)$ for $i = 1, \dots, n$ @ draw Z[i] ~ bernoulli(p) for i in 1..n
  draw $Z \sim \mathrm{Unif}(\{-1, +1\}^n)$ @ draw Z ~ signs(n)
  draw Z ∼ {±1}ⁿ @ draw Z ~ signs(n)
…; show E[Rhat(erm, V)] > 0
  given $\mathcal H$, $\ell \in [0, 1]$; draw $V \sim \mathcal{D}^n$ @ given H, loss in [0, 1]; draw V ~ D^n
"""


@pytest.mark.parametrize(("head", "written", "plain"), rows(SAME))
def test_lecture_notation(head, written, plain):
    claim = read(head.replace("…", written))
    assert claim.statement == read(head.replace("…", plain)).statement
    assert read(statement_text(claim)).statement == claim.statement


REFUSED = r"""
…; show 1 > 0
  given H; random U in R @ write `draw`
  random U in R; random V in R @ already has a `random`
  draw B ~ bernoulli(p); random U in R @ must come before `draw`
  random U @ expected `in` and a set
  draw U in R @ expected `~` and a distribution
  random U, Z[i] in R for i in 1..n @ differ in their index
  random Z[i] in R @ expected `for i in 1..n`
  random Z[i] in R for i in N @ finitely many members
  random Z_i in R for i in 1..n @ write `Z[i]`
  random independent Z[i] in R for i in 0..n @ numbered from 1
  random iid U in [0, 1]; V in R @ must lie in one set
  random U in [0, 1]; draw B ~ bernoulli(U) @ depends on `U`, which is random
  given H; draw B ~ bernoulli(Rhat(erm)) @ independent of all before it
  draw B ~ 3 @ expected a distribution
  draw B ~ {0, 1} @ expected a distribution
  draw V ~ D^n @ needs the learning setting
  given H; draw Z[i] ~ D^m for i in 1..n @ cannot have a sample for each member
  assume n in N; random Z[i] in R^i for i in 1..n @ cannot lie in this set
  random U in R; assume U > 0 @ depends on `U`, which is random
  given H, loss in [0, inf) @ interval with two ends
  given H, realizable, loss in [0, 1] @ belong to the 0/1 loss
random U, V in [0, 1]; show … > 0
  U @ depends on `U` or `V`
  E[E[V: U*V]] @ `U` cannot be held fixed
  $\mathbb{E}[\mathbb{E}_V[UV]]$ @ `U` cannot be held fixed
  E[U*W] @ `W` has two readings
  signs(3) @ stands only after `~`
random independent U, V in [0, 1]; show … > 0
  E[V: U*V] @ depends on `U`
  E[U, c: U] @ `c` is not random here
  E[U, U: U] @ `U` is named twice
  $\mathbb{E}_W[U]$ @ `W` is not random here
  $\mathbb{E}_S[U]$ @ `S` is not random here
  $\mathbb{E}_{}[U]$ @ subscript is empty
  $\mathbb{E}_U[V: UV]$ @ subscript already says
  $\mathbb{E}_U U$ @ needs its arguments in brackets
  $\mathbb{E}_U[U, V]$ @ exactly one expression
  $\mathbb{E}_U[U - 1]^2$ @ `E[(…)^…]` and `(E[…])^…`
  $\mathbb{E}_U \mathbb{E}_V[UV]^2$ @ two readings
  E[B ~ bernoulli(p): E[B*U]] @ over `B` too and with `B` held fixed
random iid Z[i] in [0, 1] for i in 1..n; show … > 0
  E[Z[1]] + Z_n @ `Z[n]` and a name of its own
given H, loss in [0, 1]; assume h in H; draw V ~ D^m; show … > 0
  $\mathbb{E}_S[L_V(h)]$ @ depends on `V`
  $\mathbb{E}_V[L_S(h)]$ @ depends on the sample
  $\mathbb{E}_{D^m}[L_V(h)]$ @ over `S` alone and over `V` too
  $\mathbb{E}_{V \sim D^n}[L_V(h)]$ @ the variable that was declared and a new one
  $\mathbb{E}[\hat R_m(h)]$ @ the samples `S` and `V`
  $\mathbb{E}[\hat R_W(h)]$ @ names another sample
  E[S ~ D^n: Rhat(h)] @ `S` is drawn from `D^m`
  P[u: h(u)] @ speaks of points and labels
  VCdim(H) @ speaks of points and labels
  E[loss(h, S[1], 2)] @ takes 2 arguments
  E[Rhat(h, replaced(S, 1))] @ takes 3 arguments
given H; assume h in H; show … > 0
  $\Pr_{x \sim D}[h(x) = 1]$ @ a point and a whole example
  $\Pr_{(x, y) \sim Q}[h(x) = y]$ @ write a fresh example as
  sum(g in H: R(g)) @ needs a finite class
given X; assume Q in distributions; h in hypotheses; show … > 0
  under(Q: $\Pr_{(x, y) \sim D}[h(x) = y]$) @ two readings
  under(Q: E[z ~ D: loss(h, z)]) @ two readings
"""


@pytest.mark.parametrize(("head", "written", "message"), rows(REFUSED))
def test_it_is_refused(head, written, message):
    claim = attempt(head.replace("…", written))
    assert isinstance(claim, Unreadable)
    assert message in claim.fault.message
    assert claim.fault.place is not None


WORDS = (
    "loss",
    "Var",
    "examples",
    "signs",
    "bernoulli",
    "draw",
    "random",
    "countable",
    "replaced",
    "iid",
    "ell",
)
# With the word in the place of `own`, each means what it means with any other name.
OWN_NAMES = [
    ("", "assume own > 0; show own(1 - x) <= own*2"),
    ("", "show own(1 - x) <= own"),
    ("", "given H; assume own[1 - x] > 0; show Pr[Rhat(erm) > own] <= own"),
    ("", "given H; assume own in hypotheses -> R; show E[own(erm)] <= 1"),
    ("", "assume own in R -> R -> R; show own(1, 2) >= 0"),
    ("", "assume own subset R; u in own; show forall v in own: u <= v"),
    ("", "given H; let own(h in hypotheses) = R(h) - Rhat(h); show E[own(erm)] <= 1"),
    ("", "show x <= x + 1; proof  / own + x <= own + x + 1 / own - 1 <= own"),
    ("define own(a, b) = a + b\n", "given H; show own(1, 2) = 3"),
    ("define own = {1, 2}\n", "show 1 in own"),
    ("class own = (x) -> x >= a\n", "show VCdim(own) = 1 and forall g in own: g(0) or not g(0)"),
    ("define g(x) = sum(own in 1..3: own(1 - x))\n", "show g(1) = 0"),
]


@pytest.mark.parametrize("word", WORDS)
def test_a_new_word_stays_a_claims_own_name(word):
    plain = "Own" if word.istitle() else "own"
    for before, head in OWN_NAMES:
        lines = [line.replace("own", word) for line in re.split("; (?=assume|let|show|proof)", head)]
        text = before.replace("own", word) + "\n  ".join(["claim c", *lines]).replace(" / ", "\n    ")
        claim, other = (
            parse_document(text, "c.wb").claims[-1],
            read(head.replace("own", plain), before.replace("own", plain)),
        )
        assert isinstance(claim, Claim), (head, claim.fault.message)
        assert statement_text(claim) == statement_text(other).replace(plain, word)
        assert len(claim.proof or ()) == len(other.proof or ())


def _quantity(chance, depth, atoms):
    """Text for a number, with means of every form inside one another."""
    if not depth:
        return chance.choice(atoms)
    form = chance.randrange(6)
    head = chance.choice(["", "", "S: ", "V: ", "s: ", "S, V: ", "V, s: ", "T ~ D^m: ", "z ~ D: "])
    new = {"T": ["Rhat(erm, T)"] * 3, "z": ["loss(erm, z)"] * 3}.get(head[:1], []) if form > 1 else []
    a, b = (_quantity(chance, chance.randrange(depth), atoms + new) for _ in range(2))
    forms = (f"({a} - {b})^2", f"{a}*{b}", f"E[{head}{a}]", f"E[{head}{a} + {b}]", f"Var[{head}{a}]")
    return (*forms, f"Pr[{head}{a} < {b}]")[form]


@pytest.mark.slow
def test_nested_means_read_back():
    chance, count = random.Random(1), 0
    for _ in range(150):
        show = _quantity(chance, 4, ["1", "Rhat(erm)", "Rhat(best, V)", "s[1]", "loss(erm, V[1])"])
        claim = attempt(f"given finite H, loss in [0, 1]; draw V ~ D^n; s ~ signs(n); show E[{show}] > 0")
        if isinstance(claim, Claim):
            count += 1
            for text in (statement_text(claim), shown([claim.statement]).statements[0]):
                assert read(text).statement == claim.statement, show
    assert count > 120


def test_an_abbreviation_called_measurable_is_written_out():
    claim = read("given H; let measurable = m > 1; assume measurable; show m > 0")
    assert statement_text(claim) == "given H; assume m > 1; show m > 0"


def test_a_formula_on_its_own_keeps_its_names_too():
    assert statement_text(read_claim("Var(1 - x) <= Var")) == "Var*(1 - x) <= Var"


def test_a_draw_in_a_proof_holds_until_its_block_ends():
    head = "given H; show 1 > 0; proof  / have a: 1 > 0 /   draw V ~ D^m /   E[Rhat(erm, V)] >= 0 / 2 > 0"
    claim = read(head)
    (block, last), (line,) = claim.proof, claim.draws
    assert block.proof[0].links[0].formula.sources == line.sources != ()
    assert last.links[0].formula.sources == ()
    assert "block that has ended" in attempt(head.replace("2 > 0", "E[Rhat(erm, V)] >= 0")).fault.message
    assert "no steps" in attempt("given H; show 1 > 0; proof  / draw V ~ D^m").fault.message


def test_erm_under_a_loss_says_what_is_assumed():
    assert "least training error" in read("given H, loss in [0, 1]; show E[R(erm)] <= 1").warnings[0]
    assert not read("given finite H, loss in [0, 1]; show E[R(erm)] <= 1").warnings
