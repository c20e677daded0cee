"""What goes on the wire, and how the core's values become it."""
