"""Groups conversations by what their users came for."""
