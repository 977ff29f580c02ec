"""Answer a question about the project as a whole: its design, folders, ways in and tests."""
