"""The page where an owner sets an agent's sampling and daily budget."""
