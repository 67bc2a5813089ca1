"""Printable reports of networks and experiments, and share links."""
