"""Readers of the Markdown family: Quarto, R Markdown, MyST, notebooks and percent scripts."""
