"""Each sends one notice to one place, and knows no database."""
