"""Detect a file's language, and load its parser."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence

from kundun.values.facts import Facts, Invocation, Symbol
from kundun.values.languages import CanonicalParser, Extractor, Language, Parser, TreeParser
from kundun.values.masking import mask_secrets

SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?([a-z]+)")
NO_ENDING = ""  # the pattern of a script, whose first line tells its language


class Languages:
    """The installed languages: detection, facts and tokens for any text."""

    def __init__(
        self, languages: Iterable[Language], extractors: Iterable[Extractor], on: Mapping[str, bool]
    ) -> None:
        self.by_name: dict[str, Language] = {}
        for language in sorted(languages, key=lambda language: language.extra is not None):
            self.by_name.setdefault(language.name, language)
        self._switches = {name.lower(): enabled for name, enabled in on.items()}
        self._extractors = {
            extractor.language: extractor
            for extractor in extractors
            if self.is_on(extractor.language)
        }
        self._parsers: dict[str, Parser] = {}
        self._by_pattern: dict[str, list[Language]] = {}
        for language in self.by_name.values():
            patterns = [pattern.lower().removeprefix("*") for pattern in language.patterns]
            if language.interpreters:
                patterns.append(NO_ENDING)
            for pattern in patterns:
                self._by_pattern.setdefault(pattern, []).append(language)
        self._recipes: dict[str | None, int] = {
            key: self._recipe(group) for key, group in self._by_pattern.items()
        }
        self.signature = self._recipe(self.by_name.values())

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_parsers": {}}

    def _recipe(self, languages: Iterable[Language]) -> int:
        versions = [
            (language.name, getattr(self._extractors.get(language.name), "version", None))
            for language in languages
        ]
        return zlib.crc32(repr(versions).encode())

    def _pattern(self, name: str) -> str | None:
        """Return the longest declared ending of a file name. A name with no dot may be a script."""
        name = name.lower()
        if "." not in name:
            return name if name in self._by_pattern else NO_ENDING
        while name not in self._by_pattern:
            if (dot := name.find(".", 1)) < 0:
                return None
            name = name[dot:]
        return name

    def recipe(self, name: str) -> int:
        """Return a number that changes when a file of this name would be analysed differently."""
        return self._recipes.get(self._pattern(name), 0)

    def detect(self, path: str, text: str) -> Language | None:
        pattern = self._pattern(path.rpartition("/")[2])
        candidates = self._by_pattern.get(pattern, []) if pattern is not None else []
        if pattern == NO_ENDING:
            shebang = SHEBANG.match(text)
            program = shebang[1] if shebang else None
            return next((script for script in candidates if program in script.interpreters), None)
        if len(candidates) < 2:
            return candidates[0] if candidates else None
        for candidate in candidates:
            if candidate.looks_like and candidate.looks_like(text):
                return candidate
        return next((usual for usual in candidates if not usual.looks_like), candidates[0])

    def is_on(self, language: str) -> bool:
        """Return False if the config's `languages` switches the language off."""
        whole = getattr(self.by_name.get(language), "part_of", None) or ""
        return self._switches.get(language, self._switches.get(whole, True))

    def family(self, language: str | None) -> str | None:
        known = self.by_name.get(language or "")
        return known.family if known else language

    def missing_extra(self, language: str | None) -> str | None:
        """Return the extra that would give this language symbols, if it has none now."""
        known = self.by_name.get(language or "")
        return known.extra if known and self.is_on(known.name) else None

    def parser(self, language: Language | None) -> Parser | None:
        if language is None or language.name not in self._extractors:
            return None
        if language.name not in self._parsers:
            self._parsers[language.name] = self._extractors[language.name].load()
        return self._parsers[language.name]

    def mask(self, path: str, text: str) -> str:
        """Return a file's text with its secrets masked, as the index would hold it."""
        language = self.detect(path, text)
        return mask_secrets(text, language.form if language else "config")

    def extract(self, path: str, text: str) -> Facts:
        """Return the facts of any text, such as an older version of a file."""
        parser = self.parser(self.detect(path, text))
        return parser.extract(path, text) if parser else Facts()

    def invocations(self, path: str, text: str) -> list[Invocation]:
        """Return what each call in a text passes, if its pack can tell."""
        parser = self.parser(self.detect(path, text))
        return list(parser.invocations(path, text)) if isinstance(parser, TreeParser) else []

    def in_prose(self, path: str, text: str, offsets: Sequence[int]) -> set[int]:
        """Return those of some rising offsets that lie in comments and doc strings."""
        parser = self.parser(self.detect(path, text))
        return parser.in_prose(path, text, offsets) if isinstance(parser, TreeParser) else set()

    def tokens(self, path: str, text: str, symbol: Symbol | None = None) -> list[str]:
        """Return the tokens of a definition or a file.

        Without a pack they are the words of the text.
        """
        parser = self.parser(self.detect(path, text))
        return list(parser.tokens(path, text, symbol)) if parser else text.split()

    def canonical_tokens(self, path: str, text: str, symbol: Symbol | None = None) -> list[str]:
        """Return tokens that a formatter does not change. Without a pack: words and signs."""
        parser = self.parser(self.detect(path, text))
        if isinstance(parser, CanonicalParser):
            return list(parser.canonical_tokens(path, text, symbol))
        if parser:
            return list(parser.tokens(path, text, symbol))
        return re.findall(r"\w+|\S", text.replace("'", '"'))

    def fingerprint(self, path: str, text: str, symbol: Symbol | None = None) -> str:
        """Return a hash of a definition or a file, ignoring comments, layout and its name."""
        import hashlib  # slow to load, and few commands come here

        name = symbol.name if symbol else None
        tokens = (
            "" if token == name else token for token in self.canonical_tokens(path, text, symbol)
        )
        return hashlib.sha256("\0".join(tokens).encode()).hexdigest()[:16]
