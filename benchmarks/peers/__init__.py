"""Afterword beside Phoenix, DeepEval and MLflow. `docs/explanation/performance.md` gives the method."""
