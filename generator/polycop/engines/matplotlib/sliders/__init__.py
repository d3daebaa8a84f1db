"""Figures with sliders: their positions, their data for the browser, and their panels for paper."""
