"""An autograder for Gradescope: the archive, and the program that runs there."""
