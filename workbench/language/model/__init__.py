"""What claims are made of: the learning setting, kinds of things, classes and definitions."""
