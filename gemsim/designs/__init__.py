"""Games from outside the package: from a designer's few functions to a full `GameSpec`."""
