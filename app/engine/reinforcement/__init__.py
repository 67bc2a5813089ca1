"""Learning from reward alone."""
