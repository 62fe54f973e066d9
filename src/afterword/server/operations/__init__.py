"""Running an installation: backups, checks and metrics."""
