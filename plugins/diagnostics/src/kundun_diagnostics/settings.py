"""This plugin's config keys."""

import attrs

from kundun.api import Role, Severity, param


@attrs.frozen(kw_only=True)
class Diagnostics:
    rules: dict[str, bool] = param(attrs.Factory(dict), help="A code set to false is not run.")
    severities: dict[str, Severity] = param(
        attrs.Factory(dict), help="Another severity for a code."
    )
    skip_roles: tuple[Role, ...] = param(
        ("test", "generated", "vendored"), help="The kinds of file that are not checked."
    )
    seconds_per_rule: float = param(
        10, help="How long one rule may take on one file.", minimum=0.05, maximum=120
    )


@attrs.frozen(kw_only=True)
class Retention:
    delete_resolved_diagnostics_after_days: int = param(
        30, help="How long a resolved finding stays on record.", minimum=0, maximum=36_500
    )


@attrs.frozen(kw_only=True)
class Settings:
    enable_diagnostics: bool = param(True, help="Check code against the installed rules.")
    diagnostics: Diagnostics = Diagnostics()
    cleanup: Retention = Retention()
