"""Goals on a network's real state, and questions about it. Lessons and assignments are written in these."""
