"""`polycop report`: a table made into a lesson, and the files that go beside it."""
