"""Auditing notes as they are. All here is guesswork: it only proposes claims to the ordinary checker."""
