"""Resolve references from the facts of single files, when a question is asked.

Each module builds on those before it:

    units, values, expressions   what the facts say, and what an expression can stand for
    packing, stored              results on disk
    files, offers, frameworks    the files read so far, and the plugins and frameworks in use
    models                       models' fields and columns, as frameworks name them
    memo, graph, lasting         results that do not depend on earlier questions, and their caches
    names                        a name at the top of a file: imports, folders and namespaces
    generics                     type arguments, inferred and substituted
    hierarchy, members, scopes   a type's ancestors, its members, and a bare name
    builtins, overloads, calls   built-in collections, the overload that a call means, its result
    evaluation                   an expression, step by step
    closed, structural           types whose members are all known, and unstated interfaces
    guesses, links               one reference and its certainty
    namesakes, incoming          all the references to a definition
    implementers                 subtypes and overrides
"""
