"""Events as security tools read them. Every format writes one event as one line."""
