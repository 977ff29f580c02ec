"""What a plugin declares: operations, sections, jobs, rules, resolvers and searches."""
