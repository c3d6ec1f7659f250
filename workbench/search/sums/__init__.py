"""Finite sums: comparing them term by term, and rearranging them."""
