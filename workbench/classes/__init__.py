"""`shatter`, `vcdim` and `growth`."""
