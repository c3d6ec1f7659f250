"""Finding a written proof for a claim about probabilities. What is found is checked like any other proof."""
