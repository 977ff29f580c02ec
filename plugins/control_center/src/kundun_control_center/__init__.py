"""The Control Center web pages."""
