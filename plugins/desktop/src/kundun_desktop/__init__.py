"""The Control Center's window and tray icon."""
