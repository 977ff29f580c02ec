"""Name a function without importing it, since every command loads every declaration."""

from functools import cached_property
from importlib import import_module
from typing import Any


class lazy:
    """The function `package.module:function`, imported when it is first called.

    Use it for a declaration's `run`, `render`, `build` and the like. `kundun plugins` reports a
    name that does not exist.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def function(self) -> Any:
        module, _, function = self.name.partition(":")
        return getattr(import_module(module), function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)
