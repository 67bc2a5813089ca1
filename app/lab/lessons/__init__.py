"""Guided lessons: their files, their tasks, and who has done which."""
