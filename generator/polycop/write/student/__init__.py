"""Python that runs on the student's side, in the page or the notebook. It needs no library."""
