"""What surrounds the course's own code in a worker: its process, its inputs and its warnings."""
