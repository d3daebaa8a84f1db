"""What a result depends on, and where it is stored."""
