"""Counterexamples in the general language: with small sizes fixed, a statement becomes one about numbers."""
