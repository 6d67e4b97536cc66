"""Metrical task systems: mirror descent against a comparator that moves."""
