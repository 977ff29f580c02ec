"""The daemon's config keys."""

import attrs

from kundun.api import param

DEFAULT_PORT = 37373


@attrs.frozen(kw_only=True)
class LocalApi:
    enabled: bool = param(True, help="Allow the daemon, and so the Control Center, to start.")
    local_api_host: str = param(
        "127.0.0.1", help="The daemon's address: 127.0.0.1, localhost or ::1.", max_length=255
    )
    local_api_port: int = param(
        DEFAULT_PORT,
        help="The daemon's port. If the default is taken, the next free one is used; 0 picks any.",
        minimum=0,
        maximum=65_535,
    )
    launch_mcp_automatically: bool = param(
        True, help="Serve MCP over HTTP, at `/mcp`, whenever the daemon runs."
    )


@attrs.frozen(kw_only=True)
class DaemonSettings:
    allow_restart_from_mcp: bool = param(False, help="Let an MCP client restart the daemon.")
    desktop: LocalApi = LocalApi()
