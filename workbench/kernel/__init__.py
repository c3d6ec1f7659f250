"""The trusted core. It imports nothing else of the workbench, and only it makes a Theorem.

Reading order: sorts, terms, build, arithmetic, functions, theorem, axiom, axioms/, smt, evaluate,
statement, verdict, oracles/, registry.
"""

from . import functions as functions  # which gives the operations on numbers their types
