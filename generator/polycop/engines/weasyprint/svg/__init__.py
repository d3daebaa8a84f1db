"""The SVG files of authors, made fit for paper."""
