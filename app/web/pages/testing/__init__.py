"""The Test and Forecast tabs."""
