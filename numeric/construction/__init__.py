"""Builds points that meet a statement's hypotheses. A mistake here loses a point, never the truth."""
