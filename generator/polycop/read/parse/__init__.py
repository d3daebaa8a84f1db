"""Turn expanded Markdown into the document tree."""
