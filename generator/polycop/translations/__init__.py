"""Whether a translation is current, and says what its source says."""
