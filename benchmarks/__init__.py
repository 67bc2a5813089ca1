"""Speed, measured. `python -m benchmarks --help` lists the selections."""
