"""LaTeX files. `expansion` runs their macros, `structure` finds their parts, and pandoc reads the
text between those."""
