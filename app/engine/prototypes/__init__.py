"""Models whose units each hold a prototype, and compete for every input."""
