"""The pages that draw on every other group."""
