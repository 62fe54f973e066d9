"""Ask: one question in plain words, put to many conversations."""
