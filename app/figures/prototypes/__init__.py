"""Figures for the models whose units compete."""
