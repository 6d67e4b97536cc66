"""Other tools, given the same claims. Each returns "proved", "refuted" or "unknown", and how many points it tried."""
