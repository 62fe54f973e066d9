"""Groups conversations by what their users came for, and names the groups. It needs no judge and no key."""

UNNAMED = "Unnamed topic"
