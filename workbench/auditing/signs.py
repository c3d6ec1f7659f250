"""The kinds of sign in a formula, each sign in the one spelling that `tokens` gives it."""

from __future__ import annotations


def _set(signs: str) -> frozenset[str]:
    return frozenset(signs.split())


WORDS = "\\text:"  # starts a token that holds upright text
ORDERS = {"=": "=", r"\le": "<=", "<": "<", r"\ge": ">=", ">": ">", r"\ne": "!="}
NAMING = ":="
ROUGH = _set(
    r"\approx \simeq \sim \lesssim \gtrsim \asymp \propto \ll \gg \to \cong \preceq \succeq \prec \succ"
)
OF_SETS = _set(r"\in \notin \subset \subseteq \supset \supseteq \mapsto \perp")
RELATIONS = frozenset((*ORDERS, NAMING, *ROUGH, *OF_SETS))
CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "|(": "|)", r"\|(": r"\|)"}
CLOSERS |= {rf"\l{name}": rf"\r{name}" for name in ("angle", "ceil", "floor")}

JOINING = RELATIONS | _set(r"+ - \cdot / \pm")
STOPS = _set(r", . ; : \implies \forall \exists \wedge \land \vee \lor \square \blacksquare")
SEPARATORS = RELATIONS | _set(r", ; : | \mid \| \forall \exists \implies")
OTHER_SIGNS = _set(r"\otimes \odot \circ \oplus \cup \cap \setminus \backslash \wedge \vee \land \lor")
OTHER_SIGNS |= _set(r"\pm \mp \bmod \mod \star \bullet")
# Within an event.
CONNECTIVES = dict.fromkeys((",", "and", r"\&", r"\wedge", r"\land", r"\cap"), "and")
CONNECTIVES |= dict.fromkeys(("or", r"\vee", r"\lor", r"\cup"), "or")
LABELS = _set(r"+ - \cdot \star \dagger \perp \pm \circ '")
STYLES = _set(r"\hat \bar \tilde \dot \ddot \check \mathbf \mathcal \mathscr \mathfrak \mathbb")

FUNCTIONS = _set(r"\exp \log \sin \cos \sinh \cosh \tanh \tan")
# Their argument reaches as far as the variables that they bind.
BINDERS = _set(r"\sum \prod \sup \inf \max \min \lim \limsup \liminf \argmax \argmin \bigcup \bigcap")
# A bound that is not strict holds for suprema if it holds for all finite maxima.
EXTREMES = {"max": "max", "sup": "max", "min": "min", "inf": "min"}
TRACES = _set(r"\tr \Tr trace Trace tr Tr")
OPERATORS = TRACES | _set(r"\nabla \partial \det \dim \lg \arctan")
IDENTITIES = ("I", r"\mathbf I", r"\mathbb I", "Id")
INDICATORS = (r"\mathbb 1", r"\mathbb I", r"\mathbf 1", r"\mathbf I", r"\1")
MEANS = {
    **dict.fromkeys((r"\mathbb E", r"\mathbf E", r"\E", r"\EE", r"\Ex"), "E"),
    **dict.fromkeys((r"\mathbb V", "Var", r"\Var", "var"), "Var"),
    **dict.fromkeys((r"\mathbb P", r"\mathbf P", r"\PP", r"\Pr", "Pr", "Prob", r"\Prob"), "Pr"),
}
KNOWN = frozenset((*SEPARATORS, *OTHER_SIGNS, *STOPS, *STYLES, *FUNCTIONS, *BINDERS, *OPERATORS, *MEANS))
KNOWN |= {*CLOSERS, *CLOSERS.values(), *_set(r"\cdot \dots \quad \top \int \iint \oint \dagger")}


def nesting(text: str) -> int:
    return (text in CLOSERS) - (text in CLOSERS.values())


def is_capital(letter: str) -> bool:
    return letter.lstrip("\\")[:1].isupper()


# What a letter usually is.
OFTEN_FUNCTIONS = _set(r"f g h F G O o \ell \sigma \phi \varphi \psi \Phi \Omega \Theta")
COEFFICIENTS = _set(r"\lambda \eta \alpha \beta \gamma \epsilon \varepsilon \delta a b c n")
OFTEN_NUMBERS = COEFFICIENTS | _set("k m p q r t C L N R")
OFTEN_ENTRIES = _set(r"\alpha \beta \lambda \sigma \epsilon \xi c y")  # with a subscript
OFTEN_VECTORS = _set(r"u v w x y z \theta")
RANDOM_VECTORS = _set("X Y Z")
OFTEN_RANDOM = _set(r"X Y Z \sigma \xi")
SIGMA_ALGEBRAS = (r"\mathcal F", r"\mathcal G")
DENSITIES = _set(r"p q \pi")
SAMPLES = frozenset(("S", "D", r"\mathcal S", r"\mathcal D"))
RANDOM_SIGNS = _set(r"\sigma \epsilon \varepsilon")  # with a subscript
NEVER_RANDOM = _set(r"\lambda \eta \alpha \delta k m n p q r s t N")
BY_ROUND = _set(r"w x p q g D W \theta \ell \pi")  # w^t is then no power
COUNTS = _set("n m N T d D k K M")
FRACTIONS = _set(r"\delta \epsilon \varepsilon \alpha \gamma \eta p")
OF_ANY_SIGN = _set(r"u v w x y z X Y Z f g h \theta \omega \xi")
INDICES = _set("i j k l m n s t")

# Patterns over the signs of a formula, with a space between them.
STYLE = r"(?:\\(?:hat|bar|tilde|mathbf|mathcal) (?:\{ )?)*"
LETTER = r"(?<![\w\\:])(?P<letter>[A-Za-z]|\\[A-Za-z]+)"
SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|\S+)"
DECORATED = rf"{LETTER}(?: \}})*(?: ')?(?: \^ (?:\\cdot|\{{ \\cdot \}}))?(?: _ {SCRIPT})?"
