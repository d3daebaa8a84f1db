"""Locks that the threads of a build share."""

import threading

# Held around the Jinja lexer, which calls `ast.parse` for each float. In CPython 3.11,
# two threads that build a syntax tree at once can fail with a SystemError.
PARSER_LOCK = threading.RLock()
# A lexer of Pygments compiles its rules into its class at first use.
LEXER_LOCK = threading.Lock()
