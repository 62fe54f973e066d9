"""Afterword beside Phoenix, DeepEval and MLflow. `docs/performance.md` gives the method."""
