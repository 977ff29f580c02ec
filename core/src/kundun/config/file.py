"""A project's config file, read again whenever it changes."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from kundun.config.consent import Consent
from kundun.config.parsed import ParsedFiles
from kundun.config.values import Config, InvalidConfig, parse_config, with_changes
from kundun.system.files import read_regular, write_atomically
from kundun.system.homes import folder_for
from kundun.system.paths import CONFIG_FILE, DATA_FOLDER, inside
from kundun.system.plugins import Plugins
from kundun.values import limits
from kundun.values.errors import KundunError
from kundun.values.text import SavedText, decode


class ConfigFile:
    """A project's config file. After an edit, `on_change` gets the old and the new config."""

    def __init__(self, root: Path, installed: Plugins) -> None:
        self._root = root
        self.installed = installed
        self._config: Config | None = None
        self._warned_about: Config | None = None
        self.on_change: Callable[[Config, Config], None] = lambda old, new: None

    @cached_property
    def parsed_files(self) -> ParsedFiles:
        return ParsedFiles(inside(self._root, DATA_FOLDER, "cache", "parsed.json"))

    @property
    def current(self) -> Config:
        """The config as it is on disk now. Raises InvalidConfig."""
        values = self._values()
        earlier = self._config
        if earlier and earlier.values == values and not earlier.rests_on_consent:
            return earlier
        config = Config(values, self.installed, self._allows)
        if earlier and earlier.values == values and earlier.warnings == config.warnings:
            return earlier
        self._config = config
        if earlier:
            self.on_change(earlier, config)
        return config

    def _allows(self, key: str, value: object) -> bool:
        return Consent(folder_for(self._root)).allows(key, value)

    @property
    def plugins(self) -> Plugins:
        """The plugins that are switched on. While the config is broken, all of them."""
        try:
            return self.current.plugins
        except KundunError:
            return self.installed

    def _values(self) -> Mapping[str, Any]:
        try:
            file = self._root / CONFIG_FILE
            return dict(self.parsed_files.get(file, parse_config, limits.CONFIG_BYTES))
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise InvalidConfig(f"the file cannot be read. {error.strerror}.") from None

    def new_warnings(self) -> list[str]:
        """Return the warnings, once for each version of the file."""
        config, warned = self.current, self._warned_about
        self._warned_about = config
        return [] if config is warned else config.warnings

    def update(self, changes: Mapping[str, object]) -> None:
        """Set dotted keys, or remove them with None. The caller holds the config's lock."""
        file = self._root / CONFIG_FILE
        self._values()  # raises where the file is broken
        saved = SavedText(read_regular(file, limits.CONFIG_BYTES)[0] if file.exists() else b"")
        raw = saved.encode(with_changes(saved.text, changes))
        Config(parse_config(decode(raw)), self.installed, self._allows)  # raises before writing
        write_atomically(file, raw)
