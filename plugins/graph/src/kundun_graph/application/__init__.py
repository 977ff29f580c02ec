"""The links that frameworks make: routes, requests, views and other names.

Each module builds on those before it: declared, names, paths, routes, request_syntax, requests
and sites.
"""
