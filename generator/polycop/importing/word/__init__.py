"""Word files. `package` prepares one for pandoc, and `reader` makes a lesson of the result."""
