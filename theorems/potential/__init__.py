"""Bubeck, chapter 2: mirror descent in continuous time, and its potential."""
