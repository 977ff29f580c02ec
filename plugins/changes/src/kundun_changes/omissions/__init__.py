"""Guess which files a change left out: read its edits, gather clues, and weigh them."""
