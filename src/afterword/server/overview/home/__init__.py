"""Home, an agent's health, and the list of settings."""
