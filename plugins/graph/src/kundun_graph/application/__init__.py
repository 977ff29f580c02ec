"""The links that frameworks make: routes, requests, views and other names.

Each module builds on those before it: value_facts, evaluator, expansion, settling, declared,
names, linked, channels, mocks, keys, paths, routes, urls, clients, markup, requests, sites and
unprovided.
"""
