"""Every result in theorems/, found without being listed."""

from regretless.pytest_plugin import Results

library = Results()
