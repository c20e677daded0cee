"""The referee with no server, beside a bare loop, c-gomoku-cli and the first release."""
