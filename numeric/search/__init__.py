"""The falsifier. It proposes points, and only `judge/` says what holds at them. Start reading at `falsifier`."""
