"""The laws of probability, derived from the kernel's few axioms. Each is derived once, when first used."""
