"""TeX to outlines, MathML and plain text, with MathJax in QuickJS."""
