"""Reading a record, and stepping through it."""
