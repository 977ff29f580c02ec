"""English as programmers ask it, and as they shorten it in code."""

from functools import cache

from kundun_search.terms import term_list

FILLER_WORDS = {
    *("about", "also", "been", "being", "but", "can", "could", "did", "do", "does", "from"),
    *("had", "has", "have", "how", "into", "its", "me", "my", "our", "please", "should", "so"),
    *("than", "their", "them", "then", "there", "these", "they", "those", "us", "via", "was"),
    *("we", "were", "what", "when", "which", "who", "why", "will", "with", "would", "you", "your"),
}
# Rare in code and so seemingly telling, these say how a question is put, not what it is about.
VAGUE_WORDS = """
    available behavior behaviour class code defined file flow function handling happen helper
    implementation logic management mechanism method support used work
"""
# "Page" is not among them, since many applications store or count pages.
SCREEN_WORDS = """
    button checkbox click css dialog display dropdown form hide html icon input label layout link
    menu modal screen show style tab template text tooltip ui ux view wording
"""
WORD_FORMS = """
    apply applied, build built, catch caught, choose chosen, compose composition, define definition,
    describe description, execute execution, find found, inherit inheritance, register registration,
    resolve resolution, send sent, subscribe subscription, throw thrown raise, verify verification,
    write written, convert conversion, extend extension, recover recovery,
"""
SHORT_FORMS = """
    address addr, application app, argument arg, asynchronous async, attribute attr,
    authentication auth, authorization auth, boolean bool, buffer buf, calculate calc,
    certificate cert, character char, command cmd, configuration config conf cfg, connection conn,
    context ctx, database db, delete del, destination dest dst, dictionary dict, directory dir,
    document doc, element elem, email mail, environment env, error err, exception exc,
    execute exec, expression expr, extension ext, function func fn, image img,
    implementation impl, index idx,
    information info, initialize init, integer int, language lang, length len, library lib,
    maximum max, message msg, minimum min, number num, object obj, option opt, package pkg,
    parameter param, password passwd pwd, position pos, previous prev, reference ref,
    repository repo, request req, response resp res, source src, specification spec,
    statement stmt, statistics stats, string str, synchronize sync, temporary temp tmp,
    transaction tx txn, utility util, value val, variable var
"""


def related_terms(term: str) -> list[str]:
    """Return a word's short forms and the forms that stemming misses, or the word behind one."""
    return _families().get(term, [])


@cache
def vague_terms() -> set[str]:
    return set(term_list(VAGUE_WORDS))


@cache
def screen_terms() -> set[str]:
    return set(term_list(SCREEN_WORDS))


@cache
def _families() -> dict[str, list[str]]:
    related: dict[str, list[str]] = {}
    for family in map(term_list, (WORD_FORMS + SHORT_FORMS).split(",")):
        for term in family:
            related.setdefault(term, []).extend(other for other in family if other != term)
    return related
