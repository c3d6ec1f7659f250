"""The ways in which an evaluation ends without a value."""


class NoOpinion(Exception):
    """The oracle cannot read this, or cannot tell."""


class Undefined(Exception):
    """A function is used outside its domain."""


class OutOfSteps(Exception):
    """The oracle's effort is counted in steps, so that it is the same on every run."""


def require(condition):
    if not condition:
        raise Undefined


def known(value):
    if value is None:
        raise NoOpinion
    return value


def maybe(function, *arguments):
    """The value, or None if the oracle cannot tell."""
    try:
        return function(*arguments)
    except NoOpinion:
        return None


def any_of(test, items):
    """One that passes settles it, whatever is unknown about the others."""
    answer = False
    for item in items:
        if truth := maybe(test, item):
            return True
        answer = None if truth is None else answer
    return known(answer)


def all_of(test, items):
    return not any_of(lambda item: not test(item), items)
