"""`kundun hook`: what Kundun tells a conversation without being asked."""
