"""What a plugin declares: operations, sections, jobs, rules, resolvers and searches.

Every command imports these, so they are msgspec structs where they can be: an attrs class takes a
millisecond to build. Those that plugins copy with `attrs.evolve` are attrs classes.
"""
