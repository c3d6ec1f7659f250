"""Search in first-order logic: introducing goals, matching, and instances of quantified facts."""
