"""Data sets, and their way from the numbers that users know to those that a network sees."""
