"""Classes: who is in one, what they are asked to do, and what they hand in."""
