"""HTML to tagged PDF, with WeasyPrint."""
