"""Bubeck, chapter 3: metrical task systems and tree embeddings."""
