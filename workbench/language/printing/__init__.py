"""From terms to text and LaTeX."""
