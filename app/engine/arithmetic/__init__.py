"""The glass box: a step of any model as formulas, the numbers put in, and results."""
