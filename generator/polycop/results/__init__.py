"""What experiments are given and return, and how it is stored."""
