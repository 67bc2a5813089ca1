"""Many runs of one recipe: over seeds, and over the values of one or two settings."""
