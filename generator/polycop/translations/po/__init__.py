"""A language as one PO file, for translators who know neither Jinja nor TeX."""
