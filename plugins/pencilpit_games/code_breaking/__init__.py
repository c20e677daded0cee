"""What Bulls & Cows, Mastermind and Moo have in common. It is not a game by itself."""
