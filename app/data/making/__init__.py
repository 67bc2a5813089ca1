"""Data made by hand: edited cells, truth tables, drawn points and painted patterns."""
