"""Networks of Gaussian bumps: the radial basis function network and the probabilistic one."""
