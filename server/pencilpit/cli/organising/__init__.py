"""What `pencilpit ladder` is made of."""
