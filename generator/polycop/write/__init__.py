"""From a linked document to each format."""
