"""Check the pictures that lessons show, and convert those that a browser or a PDF would spoil."""
