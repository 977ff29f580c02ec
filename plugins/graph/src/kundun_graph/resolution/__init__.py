"""Resolve references from the facts of single files, when a question is asked.

Each module builds on those before it:

    units, values, expressions   what the facts say, and what an expression can stand for
    files, frameworks            the files read so far, and the frameworks in use
    memo, graph                  results that do not depend on earlier questions, and their cache
    names                        a name at the top of a file: imports, folders and namespaces
    generics                     type arguments, inferred and substituted
    hierarchy, members, scopes   a type's ancestors, its members, and a bare name
    builtins, overloads, calls   built-in collections, the overload that a call means, its result
    evaluation                   an expression, step by step
    guesses, links, incoming     one reference and its certainty, then all those to a definition
"""
