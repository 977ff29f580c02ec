"""Serves operations as MCP tools, resources and prompts."""
