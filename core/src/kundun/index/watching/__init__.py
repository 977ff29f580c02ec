"""Learn which paths changed, so that a call to a long-lived process pays no sweep."""
