"""`polycop import`: lessons made from notebooks, scripts, Quarto, MyST, LaTeX and Word."""
