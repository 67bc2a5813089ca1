"""The numerics: models, their compiled kernels and the loop that trains them."""
