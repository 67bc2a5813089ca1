"""The pages on which data are made by hand."""
