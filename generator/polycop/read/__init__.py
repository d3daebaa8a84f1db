"""From a lesson's files to its document: load, expand, parse and link."""
