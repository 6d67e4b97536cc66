"""From a formula's tokens to a typed expression: its layout, its grammar, the kinds of its symbols, and its meaning."""
