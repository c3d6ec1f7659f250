"""What each name means at some point of a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import Path

from ...faults import InputError
from ...kernel.build import FALSE, TRUE
from ...kernel.sorts import REAL, Type, set_type
from ...kernel.terms import Def, Term, Var, op
from ..model.claims import Definition, Formula
from ..model.class_terms import BUILT_IN
from ..model.kinds import follows, is_kind
from ..model.losses import with_any_loss
from ..model.matrices import has_matrices
from ..model.randomness import Source
from ..model.setting import BEST, HIDDEN, LEARNER, POINT, H, M, Setting, on
from ..model.strictness import without_marks
from ..model.vectors import use_of
from ..syntax.names import FUNCTIONS, NEWER_FUNCTIONS, has_word_below, is_indexed_by, stem, subscript
from ..syntax.tokens import Token
from ..syntax.tree import Node, Role
from .ambiguities import Doubts
from .current import Context

_CONSTANTS = {"pi": op("pi"), "true": TRUE, "false": FALSE}
_FIXED = (*_CONSTANTS, "inf", "ℕ", "ℤ", "ℝ")
_OVER_SAMPLE = ("`Pr[…]`", "`E[…]`", "`Var[…]`")
SETTING_NAMES = (*HIDDEN, "erm", "best")


class UndeclaredSequence(InputError):
    """A LaTeX subscript holds a bound name. The claim is read again, with the name a sequence."""

    def __init__(self, member: Token, indices: int) -> None:
        super().__init__(f"add `assume {member.base} in N -> R`", member.place)
        self.name, self.indices = Node("name", member.base, member.place), indices


@dataclass
class Scope:
    folder: Path = Path()  # where the files that classes name are
    find_class: Callable[[str], Term | None] = lambda name: None
    # An error stands for a definition that exists but cannot be used.
    find_definition: Callable[[str], Definition | InputError | None] = lambda name: None
    in_class: bool = False
    in_definition: bool = False
    setting: Setting | None = None
    context: Context = field(default_factory=Context)
    meanings: dict[str, Term] = field(default_factory=dict)  # of declared, abbreviated and bound names
    used: dict[str, Node] = field(default_factory=dict)  # the first use of each free name
    warnings: list[str] = field(default_factory=list)
    numbers: set[str] = field(default_factory=set)  # the free names used other than before a bracket
    spelled: set[str] = field(default_factory=set)  # every name in the claim's text
    constants: list[Term] = field(default_factory=list)  # of `let`s, which must be defined even if unused
    doubts: Doubts = field(default_factory=Doubts)
    implicit: dict[str, Node] = field(default_factory=dict)  # where a name such as D was the setting's
    # The set that a vector, a function or a set of vectors lies in, where its type does not tell that.
    ranges: dict[Term, Term] = field(default_factory=dict)
    dimensions: list[Term] = field(default_factory=list)
    convergent: list[Term] = field(default_factory=list)  # that the series read so far converge
    iterated: set[str] = field(default_factory=set)
    with_parameters: set[str] = field(default_factory=set)  # the `let`s that have some
    infers_sequences: bool = False
    inferred: list[Formula] = field(default_factory=list)  # the declarations of those sequences
    free_indices: list[Node] = field(default_factory=list)  # at which they are read
    sizes: dict[Term, Term] = field(default_factory=dict)  # of the samples that are drawn beside S
    has_labels: bool = False  # whether anything read so far speaks of points or labels
    _outcomes: set[Var] = field(default_factory=set)  # of all that `random` and `draw` have declared
    _ever_bound: set[str] = field(default_factory=set)
    _parameters: set[str] = field(default_factory=set)  # of the classes written out in the claim
    _local: dict[str, Node] = field(default_factory=dict)  # the names that steps and `let`s have introduced
    _fixed: set[str] = field(default_factory=set)  # the names of the variables that steps have introduced
    _bound: tuple[str, ...] = ()

    @property
    def point(self) -> Type:
        return self.setting.point if self.setting else POINT

    def enter(self, setting: Setting) -> None:
        self.setting = setting
        self.context = Context(setting, has_class=setting.has_class or self.in_definition)

    def _is_given(self, name: str) -> bool:
        if self.setting is None:
            return False
        if name in ("H", "f"):
            return self.setting.has_class or self.in_definition
        return name in ("m", "erm", "best")

    def knows(self, name: str) -> bool:
        is_given = self._is_given(name) and name != "f"
        return name in self.meanings or name in self.used or name in _FIXED or is_given

    def definition(self, name: str) -> Definition | InputError | None:
        """The definition that the name stands for here, if any."""
        return None if self.knows(name) else self.find_definition(name)

    def add_sources(self, *sources: Source) -> None:
        self._outcomes.update(source.outcome for source in sources)
        self.context.draw(*sources)
        self.doubts.ranged.update(name for one in sources for name in one.outcome.name.split(","))

    def is_random(self, name: str) -> bool:
        if name == "S" and self.setting is not None and not self.knows(name):
            return True
        return name in self.meanings and any(
            name in outcome.name.split(",") for outcome in self._outcomes & self.meanings[name].free
        )

    def refuse_random(self, term: Term, node: Node) -> None:
        for outcome in sorted(self._outcomes & term.free, key=lambda outcome: outcome.name):
            names = " or ".join(f"`{name}`" for name in outcome.name.split(","))
            if all(source.outcome != outcome for source in self.context.current.sources):
                raise InputError(f"{names} was drawn before `D` or `m` changed; draw it anew", node.place)
            raise InputError(
                f"this depends on {names}, which is random; here it may stand only inside a `Pr[…]`, "
                "`E[…]` or `Var[…]` that is over it",
                node.place,
            )

    def require_labels(self, what: str, node: Node) -> None:
        self.has_labels = True
        if self.setting is not None and self.setting.loss is not None:
            raise InputError(
                f"{what} speaks of points and labels, but with a `loss` hypotheses and examples are of any "
                "kind; write `loss(h, z)`, or leave the loss out of `given`",
                node.place,
            )

    def read_as_set(self, type_: Type, node: Node) -> None:
        """A hypothesis is a set of points only under the 0/1 loss."""
        if type_ == set_type(self.point):
            self.require_labels("`X`" if node.kind == "kind" else "a hypothesis that is used as a set", node)

    def for_this_loss(self, constant: Def) -> Term:
        """A definition in which R, Rhat and `loss` follow the setting."""
        has_loss = self.setting is not None and self.setting.loss is not None
        return with_any_loss(constant, self.point) if has_loss else constant

    def is_abbreviation(self, name: str) -> bool:
        return name in self.meanings

    def note_sequence(self, member: Token, indices: int) -> None:
        if self.infers_sequences and member.base not in self.meanings and not self._is_given(member.base):
            raise UndeclaredSequence(member, indices)
        raise InputError(
            f"`{member.base}` has an index here; add `assume {member.base} in N -> R`", member.place
        )

    def signature(self, function: Term) -> tuple[Term | None, Term | None]:
        """The sets that a function goes from and to, if it was declared with them."""
        match use_of(self.ranges.get(without_marks(function), TRUE)):
            case "maps", (source, target):
                return source, target
        return None, None

    def is_plainly_number(self, term: Term) -> bool:
        """Whether no name in it could be a vector that was not declared."""
        return all(v.type != REAL or v.name in self.doubts.ranged or "#" in v.name for v in term.free)

    def is_own(self, name: str) -> bool:
        return name in self.numbers or (name == "examples" and self.find_class(name) is not None)

    def note_spelling(self, lines: Iterable[Sequence[Token]]) -> None:
        """A newer word of the language is the claim's own number if it stands anywhere without a bracket."""
        for tokens in lines:
            formula = [*takewhile(lambda token: not token.means("by"), tokens), None]
            self.numbers.update(
                token.text
                for token, after in pairwise(formula)
                if token and token.means(*NEWER_FUNCTIONS) and not (after and after.means(*"([:"))
            )

    def is_function(self, name: str) -> bool:
        return name in BUILT_IN or (self.setting is not None and name in ("R", "E"))

    def role(self, name: str) -> Role:
        if name in self.meanings:
            return _role_of(self.meanings[name].type)
        if name in self.used or (self.setting and name == "m"):
            return Role.NUMBER
        if self._is_given(name):
            return Role.OBJECT
        if self.setting and name in ("x", "y", "S"):
            return Role.SAMPLE_PART
        found = self.find_definition(name)
        if isinstance(found, Definition) and not found.parameters:
            kind = found.constant.type
            for _ in found.hidden:
                kind = kind.args[1]
            return _role_of(kind)
        return Role.UNKNOWN if found is None else Role.OBJECT

    def refuse_in_class(self, what: str, node: Node) -> None:
        if self.in_class:
            raise InputError(f"{what} cannot stand in the formula of a class", node.place)

    def require_setting(self, what: str, node: Node, finite: bool = False) -> Setting:
        self.refuse_in_class(what, node)
        if self.setting is None:
            needed = "given finite H" if finite else "given H"
            note = "; or say before it what is random, as in `random U in [0, 1]`" * (what in _OVER_SAMPLE)
            raise InputError(f"{what} needs the learning setting: add `{needed}`{note}", node.place)
        if finite and not self.setting.finite:
            raise InputError(f"{what} needs a finite class: write `given finite H`", node.place)
        return self.setting

    def require_finite(self, members: Term, what: str, node: Node) -> None:
        """Of the setting's class. Whether another set is finite is for the checker to find."""
        if self.setting and self.setting.has_class and members == on(self.point, H):
            self.require_setting(what, node, finite=True)

    def is_implicit(self, node: Node, name: str) -> bool:
        """Whether this is D, S, x or y in its meaning from the setting. If so, it can be no number too."""
        if not node.is_name(name) or name in self.meanings:
            return False
        self.implicit.setdefault(name, node)
        return True

    def resolve(self, node: Node) -> Term:
        name = node.text
        self._check_subscript(node)
        if name in self.meanings:
            return self.context.abbreviated(self.meanings[name], node)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name == "⊤":
            raise InputError("a transpose stands between two vectors, as in `u^\\top v`", node.place)
        if name == "inf":
            raise InputError(
                "`inf` is no number; it can end a range or an interval, or be compared with `VCdim(…)`",
                node.place,
            )
        if name in _FIXED:
            raise InputError(f"`{name}` is a set of numbers and stands only after `in`", node.place)
        if self._is_given(name) or (name in ("erm", "best") and not self.in_class):
            return self._setting_name(node)
        if name == "S" and self.context.current.names_sample:
            return self.context.hidden("S", "`S`", node)
        if node.doubt and name not in self.used:
            raise InputError(node.doubt, node.place)
        if name in self._parameters:
            raise _shared_with_class(node)
        if name in self._local:
            line = self._local[name].place.line
            raise InputError(f"`{name}` from line {line} belongs to a block that has ended", node.place)
        if self.in_definition and name != "e":
            raise InputError(f"`{name}` has no meaning in this definition; make it a parameter", node.place)
        if node.bracket is None:
            self.numbers.add(name)
        else:
            self.doubts.factors.append(node)
        if subscript(name) and not self.in_class:
            self.doubts.subscripted.setdefault(name, node)
        self.used.setdefault(name, node)
        return op("e") if name == "e" and not self.in_class else Var(name)

    def _check_subscript(self, node: Node) -> None:
        name, whole = node.text, stem(node.text)
        kind = self.meanings[name].type if name in self.meanings else REAL
        indices = list(takewhile(lambda bound: bound != name, reversed(self._bound)))
        if kind.name == "Fun" and has_word_below(name, indices):
            return
        for index in (index for index in indices if is_indexed_by(name, index)):
            advice = f"for a sequence, add `assume {whole} in N -> R` and write `{whole}[{index}]`"
            if kind.name == "Fun":
                advice = f"make `{index}` an argument, as in `{whole}({index})`, or choose another name"
            what = "thing" if kind.name == "Fun" else "number"
            raise InputError(f"`{name}` is one {what} and does not vary with `{index}`; {advice}", node.place)

    def check_readings(self) -> None:
        """Once all is read, refuse the text that still has two readings."""
        for name, node in self.implicit.items():
            if name in self.used:
                raise InputError(
                    f"`{name}` belongs to the setting here, but is a number elsewhere; rename the number",
                    node.place,
                )
        self.doubts.check_scaling(lambda name: name in self._local or self.definition(name) is not None)
        for name, node in self.used.items():
            values = [self.meanings[letter] for letter in name if letter in self.meanings]
            if len(values) == len(name) and any(has_matrices(self.ranges.get(one, one)) for one in values):
                message = f"`{name}` has two readings, a product and a name; write `{'*'.join(name)}`"
                raise InputError(message, node.place)
        for node in (node for node in self.free_indices if node.text in self._ever_bound):
            raise InputError(
                f"`{node.text}` has two readings here, one index and every index; "
                f"write `forall {node.text} in …:`, or rename it",
                node.place,
            )
        for name, node in self.doubts.subscripted.items():
            whole, _, index = name.partition("_")
            if (
                (index.isdigit() or self.is_random(whole))
                and self.meanings.get(whole, TRUE).type.args[:1] == (REAL,)
                and name not in self.meanings
            ):
                raise InputError(
                    f"`{name}` has two readings, `{whole}[{index}]` and a name of its own; "
                    "write that, or rename it",
                    node.place,
                )
        if self.setting:
            self.doubts.ranged.add("m")
        self.doubts.check(self.numbers, self.knows)

    def reserve_parameter(self, name: Node) -> None:
        """A class's parameter ranges over all numbers, so the claim may not seem to say which it is."""
        if self.knows(name.text):
            raise _shared_with_class(name)
        self._parameters.add(name.text)

    def _setting_name(self, node: Node) -> Term:
        name, what = node.text, f"`{node.text}`"
        if name in ("m", "H"):
            return on(self.point, M if name == "m" else H)
        if name == "f":
            return self.context.hidden("f", what, node)
        if self.in_definition:
            raise InputError(f"{what} cannot stand in a definition; make it a parameter", node.place)
        if not self.require_setting(what, node, finite=name == "best").has_class:
            raise InputError(f"{what} needs a class: write `given H`", node.place)
        self.context.require_unmoved(what, node)
        if name == "best":
            return on(self.point, BEST)
        return on(self.point, LEARNER)(M, self.context.hidden("S", what, node))

    def declare(self, name: Node, type_: Type) -> None:
        """Give a free variable its type in the whole claim."""
        self._check_free_to_name(name, type_)
        if name.text in ("erm", "best") or (name.text == "S" and is_kind("samples", type_)):
            raise InputError(f"`{name.text}` belongs to the setting; choose another name", name.place)
        if name.text in self._parameters:
            raise _shared_with_class(name)
        self.meanings[name.text] = variable = Var(name.text, type_)
        self.context.adopt(name.text, variable)

    def abbreviate(self, name: Node, value: Term) -> None:
        self._check_free_to_name(name, value.type)
        if self._is_given(name.text):
            raise _belongs_to_setting(name)
        if name.text in ("D", "S") and follows(name.text, value.type):
            raise InputError(
                f"a `let` cannot change what `{name.text}` is for `R` and `Pr`; choose another name",
                name.place,
            )
        if name.text in self.used:
            raise InputError(
                f"`{name.text}` is used before its `let` on line {name.place.line} has defined it; "
                "move the `let` up, or choose another name",
                self.used[name.text].place,
            )
        self._check_new(name)
        self._local[name.text] = name
        self.meanings[name.text] = value
        if value.type == REAL and not value.free:
            self.constants.append(value)

    def bind(self, name: Node, type_: Type) -> Var:
        """Bind a name, until its `block` ends, to a variable that no text can spell or capture."""
        self._check_free_to_bind(name, type_)
        self._bound += (name.text,)
        self._ever_bound.add(name.text)
        variable = self.context.new_variable(name.text, type_)
        self.rename(name.text, variable)
        return variable

    def fix(self, name: Node, type_: Type) -> Var:
        """Bind a name, until its `block` ends, to a free variable that differs from all others."""
        self._check_free_to_bind(name, type_)
        if not self._may_rebind(name.text, type_):
            self._check_new(name)
            self._local[name.text] = name
        text = name.text
        while text in (*self._fixed, *SETTING_NAMES) or (text != name.text and text in self.spelled):
            text += "'"
        self._fixed.add(text)
        variable = Var(text, type_)
        self.rename(name.text, variable)
        return variable

    def take(self, name: Node, value: Term) -> None:
        """As a `let`; but a value for D, H, m, S or f becomes the current one, as its `exists` made it."""
        if self._may_rebind(name.text, value.type):
            self._check_free_to_bind(name, value.type)
            if self.context.depends_on_sample(value):
                raise InputError(f"the value of `{name.text}` cannot depend on the sample", name.place)
            self.rename(name.text, value)
        else:
            self.abbreviate(name, value)

    def rename(self, name: str, value: Term) -> None:
        """Give the name this meaning until its `block` ends."""
        self.meanings[name] = value
        if self.context.rebind(name, value) and name == "S":
            del self.meanings[name]  # it is the current sample, which a `Pr` inside draws anew

    def _may_rebind(self, name: str, type_: Type) -> bool:
        if name in self.used or (name == "f" and name in self.meanings):
            return False
        is_number = name in self.meanings and self.meanings[name].type != type_
        return follows(name, type_) and not is_number and bool(self.setting or name != "m")

    def _check_new(self, name: Node) -> None:
        if name.text in self._parameters:
            raise _shared_with_class(name)
        if name.text in self.meanings or name.text in self.used:
            raise InputError(
                f"`{name.text}` already has a meaning in this claim; choose another name", name.place
            )

    def _check_free_to_name(self, name: Node, type_: Type) -> None:
        if name.text in _FIXED:
            raise InputError(f"`{name.text}` has a fixed meaning; choose another name", name.place)
        is_function = name.text in FUNCTIONS or (name.text == "R" and self.setting is not None)
        if is_function and type_.name == "Fun" and _role_of(type_) == Role.OBJECT:
            raise InputError(f"`{name.text}` is a function; choose another name", name.place)

    def _check_free_to_bind(self, name: Node, type_: Type) -> None:
        self._check_free_to_name(name, type_)
        if self.setting is None or not self._is_given(name.text):
            return
        is_followed = follows(name.text, type_)
        allowed = {
            "m": is_followed and not self.setting.has_class,
            "H": is_followed or self.in_definition,
            "f": not self.setting.realizable or self.in_definition or bool(self.context.current.moved),
        }
        if not allowed.get(name.text):
            raise _belongs_to_setting(name)

    @contextmanager
    def block(self) -> Iterator[None]:
        """Whatever is bound, fixed or abbreviated inside ends with it."""
        outer = self.meanings, self._bound, self.context.current
        self.meanings = dict(self.meanings)
        try:
            yield
        finally:
            self.meanings, self._bound, self.context.current = outer

    def blank(self) -> Scope:
        """A scope with the same classes and definitions, in which nothing has been read."""
        return Scope(self.folder, self.find_class, self.find_definition, numbers=set(self.numbers))


def _role_of(type_: Type) -> Role:
    return {REAL: Role.NUMBER, set_type(REAL): Role.NUMBERS}.get(type_, Role.OBJECT)


def _belongs_to_setting(name: Node) -> InputError:
    role = "is the sample size" if name.text == "m" else "has a fixed meaning"
    return InputError(f"`{name.text}` {role} under `given`; choose another name", name.place)


def _shared_with_class(name: Node) -> InputError:
    return InputError(f"`{name.text}` is both a parameter of a class and a name of the claim", name.place)
