"""Controller actions that change data and show no access check."""

import re

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import CALLS, PARAMETERS, name_of, php, receiver_of
from kundun_treesitter.rules import Flagged, Node, finder, words_of

CHANGING_ACTIONS = {"store", "update", "destroy", "delete", "remove", "save"}
CHANGING_CALLS = {
    *CHANGING_ACTIONS,
    *("create", "insert", "forcedelete", "truncate", "persist", "flush", "updateorcreate"),
    *("upsert", "increment", "decrement", "attach", "detach", "sync", "restore"),
}
OPEN_TO_ALL = {"login", "logout", "register", "signup", "password", "webhook"}
NOT_DATA = {"validator", "cache", "session", "cookie", "view", "form", "response", "carbon"}
CHECKS = (
    r"authori[sz]|granted|^can(?:not|any|t)?$|^allows$|^denies$|^abort|permission|policy"
    r"|^has\w*role|admin$|owner|^owns|access|_can$|^user$|^getuser$|^auth$"
)
GUARDS = r"(?i)IsGranted|Security|Authorize|Middleware\b"
GUARDING_MIDDLEWARE = r"(?i)auth|can:|role|permission|admin"
PLAIN_REQUESTS = {"Request", "ServerRequest"}


def find_unguarded_actions(root: Node) -> Flagged:
    for controller in filter(_is_controller, root.find("class_declaration")):
        methods = [
            member for member in controller["body"].children if member.type == "method_declaration"
        ]
        if re.search(GUARDS, controller["attributes"].text) or any(map(_guards_all, methods)):
            continue
        for method in methods:
            if _is_action(method) and _changes_data(method) and not _is_guarded(method):
                yield method["name"]


def _is_controller(declaration: Node) -> bool:
    names = (declaration["name"].text, declaration.child("base_clause").text)
    return any(name.endswith("Controller") for name in names)


def _guards_all(method: Node) -> bool:
    name = method["name"].text.lower()
    if name in ("middleware", "behaviors", "isauthorized"):
        return True
    return name in ("__construct", "beforefilter", "beforeaction") and any(
        re.search(CHECKS, name_of(call))
        or (name_of(call) == "middleware" and re.search(GUARDING_MIDDLEWARE, call.text))
        for call in method.find(*CALLS)
    )


def _is_action(method: Node) -> bool:
    name = method["name"].text
    is_public = method.child("visibility_modifier").text in ("", "public")
    is_open = words_of(name + " " + method.parent.parent["name"].text) & OPEN_TO_ALL
    return (
        is_public and not is_open and not method.child("static_modifier") and name != "__construct"
    )


def _changes_data(method: Node) -> bool:
    calls = [call for call in method.find(*CALLS) if receiver_of(call)]
    if words_of(method["name"].text) & CHANGING_ACTIONS:
        return bool(calls)
    return any(
        name_of(call) in CHANGING_CALLS and not words_of(receiver_of(call).text) & NOT_DATA
        for call in calls
    )


def _is_guarded(method: Node) -> bool:
    types = [parameter["type"].text.rpartition("\\")[2] for parameter in method.find(*PARAMETERS)]
    return (
        bool(re.search(GUARDS, method["attributes"].text))
        # A form request authorizes before the action runs.
        or any(name.endswith("Request") and name not in PLAIN_REQUESTS for name in types)
        or any(
            re.search(CHECKS, name_of(call))
            or re.match("can[A-Z_]", call.name)
            or call["scope"].text.lstrip("\\") in ("Gate", "Auth")
            for call in method.find(*CALLS)
        )
    )


def _controllers(*members: str) -> tuple[str, ...]:
    return php(
        *(f"class NoteController extends Controller {{\n    {member}\n}}" for member in members)
    )


MISSING_AUTHORIZATION = Rule(
    code="php/missing-authorization",
    languages=("php",),
    severity="info",
    message="This action changes data and shows no access check. Consider adding one.",
    reason="Unless a route's middleware guards it, any caller can change anyone's record.",
    fix="Call a policy, gate or voter first, or take a form request that authorizes.",
    find=finder(GRAMMAR, find_unguarded_actions, needs=r"\bclass\s[^{]{0,200}Controller"),
    flags=_controllers(
        "public function destroy($id) { Note::destroy($id); }",
        "public function update(Request $r, Note $note) { $note->update($r->all()); }",
        "function publish(Note $note) { $note->public = true; $note->save(); }",
        "public function drop(Note $note) { $this->em->remove($note); $this->em->flush(); }",
        "public function show(Note $n) { $this->authorize('view', $n); }\n"
        "    public function destroy(Note $n) { /* authorize later */ $n->delete(); }",
    ),
    allows=(
        *_controllers(
            "public function update(Note $n) { Gate::authorize('edit', $n); $n->save(); }",
            "public function destroy(Note $n) { abort_unless($n->mine(), 403); $n->delete(); }",
            "public function store(StoreNoteRequest $r) { Note::create($r->validated()); }",
            "public function store(Request $r) { $r->user()->notes()->create([]); }",
            "#[IsGranted('ROLE_ADMIN')]\n    public function delete(Note $n) { $n->delete(); }",
            "public function __construct() { $this->authorizeResource(Note::class); }\n"
            "    public function destroy(Note $n) { $n->delete(); }",
            "public function __construct() { $this->middleware('can:edit'); }\n"
            "    public function destroy(Note $n) { $n->delete(); }",
            "public function save($n) { if ($this->role->canMoveTask($n)) $n->save(); }",
            "public function index() { return Note::all(); }",
            "public function create() { return view('notes.create'); }",
            "private function wipe(Note $n) { $n->delete(); }",
        ),
        *php("class NoteRepository { public function delete(Note $n) { $n->delete(); } }"),
    ),
)
