"""Draw a plot once, for both the web and print, with its sliders."""
