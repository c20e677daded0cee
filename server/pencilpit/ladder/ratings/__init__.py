"""From tallies to ratings and verdicts. Only `bradley_terry` and `standings` need numpy."""
