"""The links that frameworks make: routes, requests, views and other names.

Each module builds on those before it: value_facts, values, expansion, linked, settling,
pointing, mounting, declared, names, channels, mocks, keys, paths, routes, urls, clients, markup,
reaching, requests, sites and unprovided.
"""
