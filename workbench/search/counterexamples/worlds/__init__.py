"""Counterexamples to claims about learning. The search proposes finite worlds; the kernel judges them."""
