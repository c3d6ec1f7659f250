"""The search for a point at which a statement over real variables fails."""
