"""The throw-away bank that `hooligan demo` serves."""
