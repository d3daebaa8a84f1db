"""A course as a git repository: its first files, its upgrades, and the branch of its site."""
