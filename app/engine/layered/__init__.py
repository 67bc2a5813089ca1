"""Feed-forward networks of weighted sums, which share one memory layout and one forward pass."""
