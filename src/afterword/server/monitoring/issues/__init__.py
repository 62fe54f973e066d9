"""Groups failures by their cause, so that each cause has one owner and one state."""
