"""The core in memory: contests between bots on pipes, with no server."""
