"""Puts the searches together to prove one formula from the facts and rules that a step names."""
