"""Associative memories. See docs/memories.md."""
