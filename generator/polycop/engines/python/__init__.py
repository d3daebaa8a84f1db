"""Run the course's experiments, cells and recipes. These functions run in workers."""
