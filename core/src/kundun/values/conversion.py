"""Turn arguments and config values into typed ones: strictly, yet as models and people send them.

Left to itself cattrs reads "false" as true and "auth" as four tags, so every type has a hook.
"""

import json
import math
import re
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Literal, TypeVar

import attrs

from kundun.values import limits
from kundun.values.errors import InvalidArgument, did_you_mean
from kundun.values.parameters import Options, Parameter, parameters_of

if TYPE_CHECKING:
    import cattrs

T = TypeVar("T")
TRUE_WORDS = ("true", "yes", "on", "1")
FALSE_WORDS = ("false", "no", "off", "0")
LARGEST_INTEGER = 2**63 - 1
UNSTORABLE = "[\0\ud800-\udfff]"


class WrongValue(Exception):
    """A value that does not fit. The message finishes a sentence that starts with its key."""

    def __init__(self, problem: str, *keys: str) -> None:
        super().__init__(problem)
        self.keys = keys

    def sentence(self) -> str:
        return f"`{'.'.join(self.keys)}` {self}."


def fold(key: str) -> str:
    """Make `taskId`, `task_id` and `task-id` one name."""
    return key.replace("_", "").replace("-", "").strip().casefold()


def structure_arguments(
    cls: type[T], given: Mapping[str, object], *, local: bool, limited: bool = True
) -> T:
    """Convert a call's arguments. An unknown one is an error: a misspelt `dryRun` would delete.

    Without `limited`, texts and lists may have any length, as stored data that comes back may.
    """
    accepted = [field for field in parameters_of(cls) if local or not field.options.local]
    spellings = {fold(name) for field in accepted for name in (field.name, field.flag)}
    for key in given:
        if fold(key) not in spellings:
            names = [field.key for field in accepted]
            listing = f"The arguments are: {', '.join(names)}." if names else "It takes none."
            raise InvalidArgument(
                f"There is no argument `{key[:80]}`.", did_you_mean(key, names) or listing
            )
    try:
        return structure(cls, given, limited)
    except WrongValue as error:
        raise InvalidArgument(error.sentence()) from None


def structure(cls: type[T], given: object, limited: bool = True) -> T:
    """Build an attrs class from the keys that it knows. Null stands for "not given"."""
    by_name = {fold(key): value for key, value in _mapping(given).items() if value is not None}
    values = {}
    for parameter in parameters_of(cls):
        value = by_name.get(fold(parameter.name), by_name.get(fold(parameter.flag)))
        may_be_empty = parameter.type is str or parameter.item_type
        if value is None or (value == "" and not may_be_empty):
            if parameter.required:
                raise WrongValue("is required", parameter.key)
            continue
        try:
            values[parameter.name] = _convert(value, parameter, limited)
        except WrongValue as error:
            raise WrongValue(str(error), parameter.key, *error.keys) from None
    return cls(**values)


def _convert(value: object, parameter: Parameter, limited: bool) -> object:
    def convert(item: object, kind: type) -> object:
        # Most calls pass only scalars, and are spared the import of cattrs.
        hook = SCALAR_HOOKS.get(kind) or _converter(limited).structure
        return _checked(hook(item, kind), parameter.options, limited)

    if parameter.item_type is None:
        return convert(value, parameter.type)
    items = _items(value, split=parameter.options.split)
    if limited and len(items) > limits.LIST_ITEMS:
        raise WrongValue(f"has {len(items):,} items: give at most {limits.LIST_ITEMS:,}")
    return tuple(convert(item, parameter.item_type) for item in items)


def _checked(value: object, options: Options, limited: bool) -> object:
    if limited and isinstance(value, str) and len(value) > options.max_length:
        raise WrongValue(f"has {len(value):,} characters: shorten it to {options.max_length:,}")
    if isinstance(value, int | float):
        if options.minimum is not None and value < options.minimum:
            raise WrongValue(f"must be at least {options.minimum:,}, not {value:,}")
        if options.maximum is not None and value > options.maximum:
            raise WrongValue(f"must be at most {options.maximum:,}, not {value:,}")
    return value


def split_list(text: str, *, split: bool = True) -> list[object]:
    """Return the items of a list that arrived as one string: JSON, or words between commas."""
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(text), list):
            return parsed
    parts: Iterable[str] = map(str.strip, text.split(",")) if split else [text]
    return [part for part in parts if part]


def _items(value: object, *, split: bool) -> list[object]:
    if isinstance(value, str):
        value = split_list(value, split=split)
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None]


def _refuse(wanted: str, value: object) -> WrongValue:
    if isinstance(value, Mapping):
        shown = "an object"
    elif isinstance(value, list):
        shown = "a list"
    else:
        shown = json.dumps(value, default=str)[:60]
    return WrongValue(f"must be {wanted}, not {shown}")


def _text(value: object, _: object) -> str:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)  # as models send "next steps"
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise _refuse("text", value)
    return re.sub(UNSTORABLE, "\N{REPLACEMENT CHARACTER}", str(value))


def _boolean(value: object, _: object) -> bool:
    word = str(value).strip().lower() if isinstance(value, str | int) else None
    if word not in (*TRUE_WORDS, *FALSE_WORDS):
        raise _refuse("true or false", value)
    return word in TRUE_WORDS


def _number(value: object, _: object) -> float:
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := float(value)):
                return number
    raise _refuse("a number", value)


def _integer(value: object, kind: object) -> int:
    number = _number(value.strip().removeprefix("#") if isinstance(value, str) else value, kind)
    if not number.is_integer() or abs(number) > LARGEST_INTEGER:
        raise _refuse("a whole number of at most 18 digits", value)
    return value if isinstance(value, int) else int(number)


def _choice(value: object, kind: object) -> object:
    choices = typing.get_args(kind)
    for choice in choices:
        if isinstance(value, str) and fold(value.replace(" ", "")) == fold(choice):
            return choice
    raise _refuse(f"one of {', '.join(choices)}", value)


def _mapping(value: object) -> Mapping[str, object]:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if not isinstance(value, Mapping):
        raise _refuse("an object", value)
    return value


def _dictionary(value: object, kind: object, limited: bool) -> dict[str, object]:
    converted = {}
    for key, item in _mapping(value).items():
        try:
            converted[key] = _converter(limited).structure(item, typing.get_args(kind)[1])
        except WrongValue as error:
            raise WrongValue(str(error), key[:200], *error.keys) from None
    return converted


def _has_origin(origin: object, kind: object) -> bool:
    return typing.get_origin(kind) is origin


SCALAR_HOOKS: dict[type, Callable[[object, type], object]] = {
    str: _text,
    bool: _boolean,
    int: _integer,
    float: _number,
}


@cache
def _converter(limited: bool) -> "cattrs.BaseConverter":
    import cattrs

    converter = cattrs.BaseConverter(detailed_validation=False)
    for kind, hook in SCALAR_HOOKS.items():
        converter.register_structure_hook(kind, hook)
    register = converter.register_structure_hook_func
    register(partial(_has_origin, Literal), _choice)
    register(partial(_has_origin, dict), partial(_dictionary, limited=limited))
    register(attrs.has, lambda value, kind: structure(kind, value, limited))
    return converter
