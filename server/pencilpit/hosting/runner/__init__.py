"""`pencilpit runner`: a client of a server's API that plays hosted bots, and keeps nothing."""
