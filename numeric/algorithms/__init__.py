"""Reference algorithms, usable alone. Import each from its module; docs/algorithms.md lists them."""
