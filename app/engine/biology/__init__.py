"""The living neuron that the artificial one abstracts."""
