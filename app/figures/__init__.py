"""From a state to geometry, for the SVG templates. No HTTP, no storage."""
