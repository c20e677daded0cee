"""A server's processes, workers, port and logs."""
