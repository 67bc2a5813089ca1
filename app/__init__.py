"""Soma Lab: a neural network simulator for lab classes."""
