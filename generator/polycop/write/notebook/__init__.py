"""A lesson as a Jupyter notebook."""
