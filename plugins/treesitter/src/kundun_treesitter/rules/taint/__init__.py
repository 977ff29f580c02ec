"""The one analysis of where untrusted values go, for every language.

A pack declares a `Taint`: its sources, sinks and sanitisers. The layers, from the bottom:

    syntax    reads calls, members and assignments alike in all grammars
    text      reads how strings are built
    guards    finds the tests that make a value harmless
    program   knows one file's variables, properties and functions
    tracing   follows a value back to its origins
    judging   finds the sinks, and decides what is a finding and how certain
"""
