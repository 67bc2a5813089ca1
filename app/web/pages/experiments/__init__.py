"""The Experiments pages."""
