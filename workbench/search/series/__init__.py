"""Series of terms that are not negative: convergence, bounds, values and counterexamples."""
