"""A lesson as slides: choose what to show, fit it, then write it for the screen and the PDF."""
