"""From files to a document: tokens with their places, macros written out, then sentences and environments."""
