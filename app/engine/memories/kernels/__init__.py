"""The loops that must be quick: units updated one at a time."""
