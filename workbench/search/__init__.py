"""Every search for a proof or a counterexample. It proposes, and the kernel decides."""
