"""Facts from a first course. Each rule returns a formula that is true for all values, guards included."""
