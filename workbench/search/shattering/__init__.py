"""The search for evidence about labelings and VC dimension. `methods` lists the ways that it tries."""
