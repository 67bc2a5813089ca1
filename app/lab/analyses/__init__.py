"""What the Analysis tab shows. See docs/analysis.md."""
