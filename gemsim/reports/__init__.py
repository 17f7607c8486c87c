"""Balance reports: what they say, and the files that they become."""
