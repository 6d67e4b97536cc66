"""From targets to results: reading claims, deciding one result, and running many on workers."""
