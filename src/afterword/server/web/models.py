from django.db import models


class Site(models.Model):
    """One row: where the installation is reached, unless AFTERWORD_URL says."""

    chosen_address = models.CharField(max_length=2000, blank=True)  # By an admin.
    served_address = models.CharField(max_length=2000, blank=True)  # Where `serve` last listened.
