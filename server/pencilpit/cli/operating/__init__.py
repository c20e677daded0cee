"""How the operator's commands reach the store."""
