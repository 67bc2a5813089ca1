"""The memories' figures and commands in the lab."""
