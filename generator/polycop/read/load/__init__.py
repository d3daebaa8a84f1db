"""Read settings, languages and the list of lessons."""
