"""The claims in a file: plain, Markdown, a notebook or LaTeX."""
