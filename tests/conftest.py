"""Every suite under tests/ gets the markers, and the rule that CI skips nothing."""
pytest_plugins = ["harness.plugin"]
