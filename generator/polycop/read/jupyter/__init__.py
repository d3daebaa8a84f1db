"""From a Jupyter notebook to the Markdown of a lesson."""
