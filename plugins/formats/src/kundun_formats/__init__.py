"""Names for the languages and formats that no installed pack covers.

They make `--language` work on any file, tell masking where unquoted values may be secrets, and
let a scan name the extra that would add a language's symbols.
"""

from collections.abc import Iterator

from kundun.api import Language, hookimpl

# Language: (the extra that has its pack, its extensions).
WITH_A_PACK = {
    "php": ("php", "php phtml"),
    "go": ("go", "go"),
    "typescript": ("ts", "ts tsx mts cts"),
    "javascript": ("ts", "js jsx mjs cjs"),
    "vue": ("ts", "vue"),
    "svelte": ("ts", "svelte"),
    "astro": ("ts", "astro"),
    "csharp": ("csharp", "cs csx"),
    "razor": ("csharp", "razor cshtml"),
    "c": ("cpp", "c"),
    "cpp": ("cpp", "cpp cc cxx h hpp hh hxx c++ h++ cppm ixx inl ino ipp tcc tpp"),
    "sql": ("sql", "sql ddl pgsql psql tsql"),
    "python": ("python", "py pyi pyw"),
    "rust": ("rust", "rs"),
    "java": ("java", "java"),
    "ruby": ("ruby", "rb rake gemspec ru Gemfile Rakefile"),
    "kotlin": ("kotlin", "kt kts"),
    "swift": ("swift", "swift"),
}
# A word with a capital is a whole file name, and any other is an extension.
BY_FORM = {
    "code": {
        "scala": "scala",
        "groovy": "groovy gradle Jenkinsfile",
        "dart": "dart",
        "elixir": "ex exs",
        "erlang": "erl hrl",
        "haskell": "hs",
        "clojure": "clj cljs",
        "fsharp": "fs fsx",
        "vb": "vb",
        "objc": "m mm",
        "lua": "lua",
        "perl": "pl pm",
        "r": "r",
        "julia": "jl",
        "zig": "zig",
        "cython": "pyx pxd",
        "assembly": "s asm",
        "powershell": "ps1 psm1",
        "html": "html htm twig jinja j2 ejs erb hbs",
        "css": "css scss sass less",
        "protobuf": "proto",
        "graphql": "graphql gql",
        "terraform": "tf hcl",
    },
    "config": {
        "json": "json jsonc json5",
        "yaml": "yaml yml",
        "toml": "toml",
        "ini": "ini cfg conf cnf properties",
        "xml": "xml config csproj props plist",
        "dockerfile": "dockerfile Dockerfile Containerfile",
        "make": "mk cmake Makefile CMakeLists.txt",
        "batch": "bat cmd",
    },
    "prose": {
        "markdown": "md mdx markdown",
        "rst": "rst",
        "asciidoc": "adoc",
        "text": "txt README LICENSE NOTICE AUTHORS CHANGELOG",
        "gettext": "po pot",
    },
}


def _patterns(words: str) -> tuple[str, ...]:
    return tuple(f"*.{word}" if word.islower() else word for word in words.split())


@hookimpl
def kundun_languages() -> Iterator[Language]:
    for name, (extra, words) in WITH_A_PACK.items():
        yield Language(name=name, patterns=_patterns(words), extra=extra)
    for form, languages in BY_FORM.items():
        for name, words in languages.items():
            yield Language(name=name, patterns=_patterns(words), form=form, extra="")
    shells = ("sh", "bash", "zsh")
    yield Language(
        name="shell",
        patterns=_patterns("sh bash zsh bats"),
        interpreters=shells,
        form="config",
        extra="shell",
    )
