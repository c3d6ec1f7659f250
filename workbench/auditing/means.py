"""Which means of a link are read as means, and what is constant under them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from .events import has_compound_event, is_event
from .matching import difference, offset
from .signs import IDENTITIES, NEVER_RANDOM, OFTEN_RANDOM, OPERATORS, SAMPLES, SIGMA_ALGEBRAS
from .trees import NOTHING, ZERO, Tree, bound_by, conditioned, is_euler, law_letters, written
from .usage import Usage

_SELDOM_RANDOM = NEVER_RANDOM | {"a", "b", "c", r"\mu"}


class Means:
    """Those with the link's usual subscript and condition are read. The others are unknown quantities."""

    def __init__(self, sides: Sequence[Tree], with_events: bool, usage: Usage) -> None:
        nodes, self._with_events = [node for side in sides for node in side.nodes], with_events
        drawn = (letter for node in nodes if node.kind == "mean" for letter in bound_by(node.parts[0]))
        letters = _SELDOM_RANDOM.difference(usage.called("random"), drawn)
        self._with_names = any(map(has_compound_event, nodes))  # else P(A) is as good as unknown
        constants = (n for n in nodes if n.kind == "name" and n.text in letters and not n.parts[0].text)
        self.fixed = {node.key for node in (*constants, *(n for side in sides for n in _outside_means(side)))}
        self.fixed |= {one.key for one in _beside_independent_draws(nodes, usage)}
        means = [node for node in nodes if self._is_readable(node)]
        # One alone is as good as unknown, unless the notes give the moments of what it is over.
        is_known = means[1:] or (with_events and any(one.letters & usage.called("moment") for one in means))
        self.over = self._usual(means, sides) if is_known else None

    def is_read(self, tree: Tree) -> bool:
        return self._is_readable(tree) and conditioned(tree)[1] == self.over

    def _is_readable(self, tree: Tree) -> bool:
        if tree.kind != "mean":
            return False
        body = conditioned(tree)[0]
        if tree.text == "Pr":
            return self._with_events and (self._with_names or is_event(body))
        return body.kind != "list"

    def _usual(self, means: Sequence[Tree], sides: Sequence[Tree]) -> Tree | None:
        """None if it is unclear what is random."""
        ((over, _),) = Counter(conditioned(mean)[1] for mean in means).most_common(1)
        drawn = {*bound_by(over.parts[0])}
        for binder in _taken_out_of_means(sides):
            if drawn & _range_letters(binder) or not law_letters(over).isdisjoint(bound_by(binder.parts[0])):
                return None
        bodies = [body for body, own in map(conditioned, means) if own == over]
        # A draw that also stands outside the means is any number there.
        outside = (atom for side in sides for atom in _outside_means(side))
        self.fixed -= {atom.key for atom in outside if varies(atom, over, bodies)}
        if all(atom.key in self.fixed for body in bodies for atom in _atoms(body)):
            # Then the draw has a letter that seldom is one.
            self.fixed = {atom.key for side in sides for atom in _outside_means(side)}
        return None if any(map(self._is_constant, bodies)) else over

    def _is_constant(self, body: Tree) -> bool:
        """Nobody writes such a mean. One of its letters is a draw, though it stands outside too."""
        atoms = [atom for atom in _atoms(body) if atom.kind != "mean"] or _atoms(body)
        return all(atom.key in self.fixed for atom in atoms)


def _beside_independent_draws(nodes: Sequence[Tree], usage: Usage) -> Iterator[Tree]:
    """The coefficients of draws that the notes call independent, as the a_i of E exp(sum sigma_i a_i)."""
    independent = {letter for group in usage.independent for letter in group}
    means = [node for node in nodes if node.kind == "mean"]
    named = {letter for mean in means for letter in bound_by(mean.parts[0])}
    atoms = [atom for mean in means for atom in _atoms(mean.parts[1]) if atom.kind != "mean"]
    if any(atom.text in independent for atom in atoms):
        for atom in atoms:
            is_apart = bool(named) and named <= independent - SAMPLES and named.isdisjoint(atom.letters)
            is_coefficient = atom.text in _SELDOM_RANDOM - independent - usage.called("random") - named
            yield from [atom] * (is_apart or is_coefficient)


def leaves_a_mean(sides: Sequence[Tree], usage: Usage) -> bool:
    """Whether a letter that the notes call random would be read as a constant, and be taken out of one."""
    means = [conditioned(mean) for side in sides for mean in outermost_means(side)]
    inside = {node for body, over in means if over.parts == (NOTHING,) for node in body.nodes}
    limits = (node.parts[1] for side in sides for node in _above_means(side) if node.kind == "binder")
    outside = {*limits, *(name for side in sides for name in names_outside_means(side))}
    return any(written(name) in usage.called("random") & _SELDOM_RANDOM for name in inside & outside)


def _above_means(tree: Tree) -> Iterator[Tree]:
    if tree.kind != "mean":
        yield tree
        yield from (node for part in tree.parts for node in _above_means(part))


def varies(term: Tree, over: Tree, bodies: Sequence[Tree]) -> bool:
    """Under a mean. A condition fixes what it names, and a subscript that names the draw fixes the rest."""
    drawn, given = {*bound_by(over.parts[0])}, over.parts[1:]
    if not term.letters.isdisjoint(drawn):
        return True
    if drawn and drawn.isdisjoint(SAMPLES) and any(drawn & body.letters for body in bodies):
        return False
    names = [node for node in term.nodes if node.kind == "name"]
    if algebra := next((one for one in given if one.text in SIGMA_ALGEBRAS), None):
        steps = (offset(difference(name.parts[0], algebra.parts[0])) for name in names)
        return any(rest == ZERO and later > 0 for rest, later in steps)
    return any(name.text in OFTEN_RANDOM and name not in given for name in names)


def taken_as_constant(*sides: Tree) -> Iterator[str]:
    """The conditions that a reading rests on if a name stands both under a mean and outside it."""
    means = [mean for side in sides for mean in outermost_means(side)]
    outside = dict.fromkeys(name for side in sides for name in names_outside_means(side))
    for body, over in map(conditioned, means):
        for name in (one for one in outside if one in body.nodes):
            if not varies(name, over, [body]) and may_be_random(name, over):
                yield constancy(name, over)


def may_be_random(term: Tree, over: Tree) -> bool:
    """Then it is worth saying that it is taken as a constant."""
    is_constant = written(term) in (r"\lambda", r"\delta", r"\pi", *"mnst") or is_euler(term)
    return not (is_constant or term in over.parts[1:] or term.text in (*OPERATORS, *IDENTITIES))


def fixed_ranges(*sides: Tree) -> Iterator[str]:
    """The conditions under which a sum or a supremum may pass a mean."""
    if means := [mean.parts[1] for side in sides for mean in outermost_means(side)]:
        yield from fixed_ranges(*means)
    for binder in _taken_out_of_means(sides):
        if _range_letters(binder) - (NEVER_RANDOM - {"N"}):
            yield f"the range of {', '.join(bound_by(binder.parts[0]))} is not random"


def constancy(term: Tree, over: Tree) -> str:
    if "|" in over.text:
        return f"{written(term)} is fixed by the condition"
    is_named = over.parts[0].kind == "name"
    return f"{written(term)} " + (
        f"does not depend on {written(over.parts[0])}" if is_named else "is not random"
    )


def outermost_means(tree: Tree) -> Iterator[Tree]:
    yield from (
        [tree] if tree.kind == "mean" else (one for part in tree.parts for one in outermost_means(part))
    )


def _taken_out_of_means(sides: Sequence[Tree]) -> list[Tree]:
    """A binder for each range that stands both under a mean and outside all means."""
    nodes = [node for side in sides for node in side.nodes]
    inside = {part for node in nodes if node.kind == "mean" for part in node.nodes if part.kind == "binder"}
    ranges = {binder.parts[0] for binder in inside}
    outside = (node for node in nodes if node.kind == "binder" and node not in inside)
    return list({binder.parts[0]: binder for binder in outside if binder.parts[0] in ranges}.values())


def _range_letters(binder: Tree) -> frozenset[str]:
    return (binder.parts[0].letters | binder.parts[1].letters) - {*bound_by(binder.parts[0])}


def names_outside_means(tree: Tree) -> Iterator[Tree]:
    if tree.kind in ("name", "apply"):
        yield tree
    elif tree.kind != "mean":
        for part in tree.parts[2 * (tree.kind == "binder") :]:
            yield from names_outside_means(part)


def _atoms(tree: Tree) -> Iterator[Tree]:
    if tree.kind in ("add", "neg", "mul", "div", "pow", "function", "binder", "list", "connective"):
        yield from (atom for part in tree.parts[2 * (tree.kind == "binder") :] for atom in _atoms(part))
    elif tree.kind != "number" and not is_euler(tree):
        yield tree


def _outside_means(tree: Tree) -> Iterator[Tree]:
    """The quantities that stand outside every mean, and the limits of sums. These are not random."""
    yield from (atom for atom in _atoms(tree) if all(node.kind != "mean" for node in atom.nodes))
    limits = (node.parts[1] for node in tree.nodes if node.kind == "binder")
    yield from (atom for limit in limits for atom in _atoms(limit))
