"""What a course and a lesson are made of. Nothing here reads or writes a file."""
