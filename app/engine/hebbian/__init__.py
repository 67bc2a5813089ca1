"""Learning by correlation: Hebb, Oja and Sanger, and Linsker."""
