"""Users' files to core values, and back."""
