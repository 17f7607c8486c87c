"""The built-in games. Each package exports its `SPEC`."""
