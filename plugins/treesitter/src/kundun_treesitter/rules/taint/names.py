"""What the usual names of functions, types and fields say, in all languages."""

import re

from kundun_treesitter.rules.taint.declarations import HTML, PATH, SHELL, SQL

# Calls whose result is safe everywhere: numbers, digests, dates, tests and the program's cleaners.
HARMLESS = re.compile(
    r"""(?ix) ^(?: u?int\d* | intval | absint | integer | number | float\d* | floatval | decimal
      | bigint | bool | boolean | boolval | atoi | itoa | to_[if] | format(?:u?int|float|bool)
      | (?:try)?parse_?(?:u?int|long|float|double|bool)\w* | number_format
      | to(?:u?int\d*|fixed|isostring|locale\w*string|double|decimal|boolean)
      | abs | round | floor | ceil | len | strlen | count | size | length | sum
      | md5 | sha\d+ | hash | crc32 | hexdigest | bin2hex | hex | base64_encode | uuid\d? | uniqid
      | objectid | (?:raw)?urlencode | encodeURIComponent | quote_plus | QueryEscape
      | EscapeDataString | date | time | strtotime | strftime | isoformat
      | isset | empty | is(?-i:[A-Z_])\w* | \w+\?
    )$ | saniti[sz]e | ^clean(?!$|ed_) | slug | parameterize"""
)
SANITISERS = {
    SQL: r"(?i)quote|escape_?(?:string|literal|id|sql|like)|^escape$|esc_sql",
    SHELL: r"(?i)quote|^escape(?:_?shell\w*|_?arg\w*)?$|shell_?escape",
    PATH: r"(?i)^base_?(?:name)?$|safe|secure|^GetFileName",
    HTML: r"""(?ix) ^(?:e|h|esc)$ | ^esc_?(?:html|attr|url|js|text) | purify | strip_?tags
        | (?<!un)escape(?!shell|_string|_?reg) | html_?encode | encode_?(?:for)?html""",
}
# Functions whose result holds the text of their arguments. Any method holds its receiver's.
CARRIERS = re.compile(
    r"""(?ix) ^(?: str | string | strval | valueOf | text | list | tuple | dict | sorted | stringify
      | dumps | loads | \w*join\w* | concat | append | format | v?sprintf? | stringbuilder | dedent
      | [lr]?trim\w* | (?:mb_)?(?:str)?to(?:lower|upper) | replace(?:all)? | g?sub | split\w*
      | url | urlsearchparams | \w*(?:unquote|unescape|url_?decode|decodeuri)\w* | atob
      | path | file | combine | resolve | normali[sz]e | normpath | abs_?path | realpath | clean
      | expand_?(?:path|user) | dirname | getfullpath | newdecoder | readall | unmarshal )$"""
)
# Functions that take request data out of the request that they are given.
READS_A_REQUEST = re.compile(r"(?i)body|param|query|input|form|header|cookie")
# Methods whose result holds the text of their receiver alone.
KEEPERS = {
    *("get", "strip", "lstrip", "rstrip", "lower", "upper", "toString", "ToString", "to_s"),
    *("toLowerCase", "toUpperCase", "downcase", "upcase", "squish", "slice", "substring", "items"),
}
MODULES = r"(?:os\.)?path|filepath|strings|fmt|json|util|re|url|io|textwrap|urllib\.parse"
CARRYING_CLASSES = re.compile(r"JSON|Object|Array|Buffer|Paths?|url|qs|querystring")
PARSERS_OF_NUMBERS = re.compile(
    r"(?i)u?int(?:eger|\d*)|long|double|decimal|[ug]uid|math|date\w*|enum"
)
MAPS = {"map", "flatMap", "Select", "collect", "array_map", "then"}
ITERATES = {*MAPS, "forEach", "ForEach", "each", "filter", "each_with_index", "reduce"}
NUMERIC_TYPE = re.compile(
    r"""(?ix) (?:(?:optional|annotated|list|set|ienumerable|array)[<\[]|[?*]|\[\]|\w+\.)*
    (?: u?int(?:eger|\d*) | (?:positive|nonnegative)int | long | short | float\d* | double
      | (?:big)?decimal | number | bigint | bool(?:ean)? | [ug]uid\d? | literal
      | (?:local)?date(?:time)? | instant | time | duration )\b (?!.*\bstr)"""
)
NUMBER_WORDS = {
    *("id", "ids", "pk", "i", "n", "count", "total", "index", "number", "year", "limit", "offset"),
    *("size", "length", "age", "amount", "price", "quantity", "width", "height"),
}


def names_a_number(name: str) -> bool:
    last = re.search(r"(?:[A-Z]?[a-z]+|[A-Z]+s?)$", name)
    return bool(last and last[0].lower() in NUMBER_WORDS)
