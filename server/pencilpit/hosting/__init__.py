"""Bots that are handed in: their bundles, builds and sandboxes, and the runner that plays them."""
