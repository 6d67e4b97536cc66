"""Mirror descent in discrete time."""
