"""The core of Kundun-Agent. Plugins import `kundun.api` and nothing else of it."""

__version__ = "0.3.0"
