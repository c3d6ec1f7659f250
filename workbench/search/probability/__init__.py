"""Finding instances of the probability rules for a step, and finite worlds in which a claim fails."""
