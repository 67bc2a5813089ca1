"""The pages of classes: getting in, teaching, doing assignments, and the live wall."""
