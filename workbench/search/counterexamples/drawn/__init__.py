"""Counterexamples to statements about random variables, draws and losses."""
