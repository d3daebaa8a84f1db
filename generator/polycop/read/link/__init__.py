"""Number what can be referred to, then resolve references, terms and citations."""
