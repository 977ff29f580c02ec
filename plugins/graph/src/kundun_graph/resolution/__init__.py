"""Resolve references from the facts of single files, when a question is asked.

Each module builds on those before it: units, values, frameworks, graph, names, declarations,
evaluation, guesses, links and incoming.
"""
