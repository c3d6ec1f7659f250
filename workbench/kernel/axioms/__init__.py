"""Facts from a first course, true for all values, guards included.

An axiom is a closed formula. A rule is a function, for a fact whose form depends on its arguments.
"""
