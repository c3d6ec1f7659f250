"""From a folder or an archive, as a platform exports it, to the work of each student."""
