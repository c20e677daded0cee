"""What all tournaments share: their terms, their history and their table."""
