"""Run the course's experiments and recipes. These functions run in workers."""
