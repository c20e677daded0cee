"""Below the routes: connections, addresses, and what every request passes through."""
