"""Summaries, task context, briefs and hand-offs."""
