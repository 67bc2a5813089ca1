"""The tests behind each diagnosis. They run for every live frame, so what depends only on the data is cached."""
