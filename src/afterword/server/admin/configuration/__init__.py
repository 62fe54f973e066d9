"""Hands out and applies an agent's settings as a whole, for `afterword config`."""
