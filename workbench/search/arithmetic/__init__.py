"""The search behind `prover.prove`. It only picks instances of rules; the kernel checks them."""
