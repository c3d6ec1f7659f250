"""The language server: the live service, told to an editor."""
