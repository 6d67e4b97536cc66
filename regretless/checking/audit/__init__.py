"""The audit: what becomes of a statement under small changes."""
