"""Checking as one types: one service, behind the page and the language server."""
