"""CSV and NumPy files of points, tables and distributions."""
