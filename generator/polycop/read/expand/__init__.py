"""Run a lesson's Jinja, and with it the experiments that the lesson asks for."""
