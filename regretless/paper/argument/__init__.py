"""From a document to its links: what each formula is there for, and which facts bear on it."""
