"""The libraries that run code, draw, typeset and print. They are imported in workers only."""
