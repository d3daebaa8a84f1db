"""The tree that LaTeX and Word files are read into, and the steps from it to Markdown."""
