"""Segments: the conversations that share a metadata value, a user, or a band of latency or cost."""
