"""Pages that show one idea under a few sliders, and store nothing."""
