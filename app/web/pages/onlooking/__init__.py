"""The read-only lab: a network of another workspace, for someone who has been granted sight of it."""
