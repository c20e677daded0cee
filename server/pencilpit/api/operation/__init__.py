"""Declaring an operation, and serving it: parsing, authentication and problem replies."""
