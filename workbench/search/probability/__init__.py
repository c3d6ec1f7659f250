"""Finding instances of the probability rules for a step."""
