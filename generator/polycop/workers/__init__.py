"""The processes that do heavy work, and the jobs that they are given."""
