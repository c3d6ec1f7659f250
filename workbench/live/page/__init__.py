"""The page that `workbench edit` serves."""
