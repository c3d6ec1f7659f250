"""The ways to prove a goal. `method.py` has their signature, and `steps.py` their order."""
