"""Anchors: the links from memories to the code that they are about."""
