"""The one evaluator: follow an expression through the project to its origin.

`evaluated` has the values, `names`, `members` and `results` the steps, and `scopes` joins them.
"""
