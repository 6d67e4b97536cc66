"""The `regretless` command."""
