"""From sums to ratings and verdicts. `distinct`, `lineup`, `sprt` and `tally` need no numpy."""
