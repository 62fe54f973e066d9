"""The Django project: a folder a feature."""
