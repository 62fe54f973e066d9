"""Grades every finished AI-agent conversation against a plain-language rubric."""
