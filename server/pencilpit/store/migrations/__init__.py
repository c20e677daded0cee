"""Bringing stored data up to date. catalog.py lists the migrations, and runner.py runs them."""
