"""Server code in React's client components, and client code in its server components."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from kundun.api import Document, Place, Rule
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.rules.syntax import FUNCTIONS, arguments_of, last_name, literal_of, name_of
from kundun_treesitter.rules import Doubt, Flagged, Node, finder

SERVER_MODULES = r"""(?x)
    node:.* | fs(?:/promises|-extra)? | child_process | net | tls | dns | cluster | worker_threads
  | os | crypto | https? | server-only
  | next/(?:headers|server) | pg | mysql2?(?:/.*)? | mongodb | mongoose | (?:io)?redis
  | better-sqlite3 | sqlite3 | knex | bcrypt | nodemailer | firebase-admin(?:/.*)? | jsonwebtoken
  | [.@~].*(?:/(?:db|prisma|database)|\.server)(?:\.[jt]s)?
"""
PUBLIC_VARIABLES = r"(?:NEXT_PUBLIC|PUBLIC|VITE|REACT_APP|EXPO_PUBLIC)_\w*|NODE_ENV"
SERVER_EXPORTS = {"metadata", "generateMetadata", "generateStaticParams", "getServerSideProps"}
CLIENT_HOOKS = {
    *("useState", "useEffect", "useLayoutEffect", "useReducer", "useRef", "useContext"),
    *("useTransition", "useRouter", "usePathname", "useSearchParams", "useActionState"),
    "createContext",
}
BROWSER_OBJECTS = {"window", "document", "localStorage", "sessionStorage"}
APP_ROUTE = r"(?:^|/)app/(?:.*/)?(?:page|layout|template|loading|not-found|route)\.[jt]sx?$"
APP_COMPONENT = r"(?:^|/)app/.*\.[jt]sx$"
SERVER_COMPONENT_FRAMEWORKS = (
    *("next", "waku", "rwsdk", "@vitejs/plugin-rsc", "@parcel/rsc", "react-server-dom-webpack"),
)
SIDE = "use client|use server|server-only"
OTHER_ROUTERS = r"remix|react-router|react-native|expo|@angular|@inertiajs"


def find_in_components(document: Document) -> Iterable[Place]:
    is_in_the_app = re.search(f"{APP_COMPONENT}|{APP_ROUTE}", document.path)
    return finder(GRAMMAR, find_crossings, needs="" if is_in_the_app else SIDE)(document)


def find_crossings(root: Node) -> Flagged:
    directives, path = _directives(root), root.source.document.path
    modules = [literal_of(statement["source"]) for statement in root.find("import_statement")]
    if "use client" in directives:
        yield from _server_code(root)
    elif "use server" in directives or "server-only" in modules:
        yield from _client_code(root)
    elif any(re.search(OTHER_ROUTERS, module) for module in modules):
        return
    elif re.search(APP_ROUTE, path):
        yield from _client_code(root)
    elif re.search(APP_COMPONENT, path) and any(name.startswith("next/") for name in modules):
        # It is a client component all the same if only such components import it.
        yield from map(Doubt, islice(_client_code(root), 1))


def _directives(block: Node) -> list[str]:
    directives = []
    for statement in block.children:
        if statement.type != "expression_statement" or statement[0].type != "string":
            break
        directives.append(literal_of(statement[0]))
    return directives


def _server_code(root: Node) -> Iterator[Node]:
    for statement in root.find("import_statement"):
        if _imports_from_the_server(statement):
            yield statement
    for call in root.find("call_expression"):
        is_import = call["function"].text in ("require", "import")
        if is_import and re.fullmatch(SERVER_MODULES, literal_of(arguments_of(call)[0])):
            yield call
    for environment in root.find("member_expression"):
        if last_name(environment) == "env" and environment.text == "process.env":
            user = environment.parent
            names = [
                (entry["key"] or entry["left"] or entry).text for entry in user["name"].children
            ]
            if not all(re.fullmatch(PUBLIC_VARIABLES, name) for name in names or [last_name(user)]):
                yield environment
    for export in root.find("export_statement"):
        declared = export["declaration"] or export["value"]
        name = (declared["name"] or declared.child("variable_declarator")["name"]).text
        is_component = export.has_token("default") or (name[:1].isupper() and not name.isupper())
        if name in SERVER_EXPORTS or (is_component and declared.has_token("async")):
            yield export
    yield from (
        function
        for function in root.find(*FUNCTIONS)
        if "use server" in _directives(function["body"])
    )


def _imports_from_the_server(statement: Node) -> bool:
    names = statement.find("import_specifier")
    has_default = statement[0][0].type in ("identifier", "namespace_import")
    only_types = names and not has_default and all(name.has_token("type") for name in names)
    if statement.has_token("type") or only_types:
        return False
    module = literal_of(statement["source"])
    if module == "@prisma/client":  # its enums and types are fit for a browser
        return any(name["name"].text == "PrismaClient" for name in names)
    return bool(re.fullmatch(SERVER_MODULES, module))


def _client_code(root: Node) -> Iterator[Node]:
    yield from (call for call in root.find("call_expression") if name_of(call) in CLIENT_HOOKS)
    for attribute in root.find("jsx_attribute"):
        handler = attribute[1][0]
        # A component may take a server action under such a name. An HTML element cannot.
        is_event = handler.type in FUNCTIONS or attribute.parent["name"].text.islower()
        is_action = "use server" in _directives(handler["body"])
        if re.match("on[A-Z]", attribute[0].text) and is_event and not is_action:
            yield attribute
    declared = {name.text for name in root.find("identifier") if name.role in ("name", "pattern")}
    if not any(
        expression["argument"].text in BROWSER_OBJECTS
        for expression in root.find("unary_expression")
    ):
        browser = BROWSER_OBJECTS - declared
        yield from (
            access for access in root.find("member_expression") if access["object"].text in browser
        )


def _client(*bodies: str) -> tuple[tuple[str, str], ...]:
    return tuple(("components/Cart.tsx", f"'use client';\n{body}") for body in bodies)


SERVER_CLIENT_BOUNDARY = Rule(
    code="ts/server-client-boundary",
    languages=("typescript", "javascript"),
    severity="error",
    message="This seems to be on the wrong side of the server/client boundary. Consider moving it.",
    reason="A browser has no server modules or secrets, and a server no state or events.",
    fix='Keep server work in a server component or action. Mark the rest "use client".',
    find=find_in_components,
    packages=SERVER_COMPONENT_FRAMEWORKS,
    flags=(
        *_client(
            'import { readFile } from "fs/promises";',
            'import { cookies } from "next/headers";',
            'import { db } from "@/lib/db";',
            'import { PrismaClient } from "@prisma/client";',
            'const { exec } = require("child_process");',
            "const key = process.env.STRIPE_SECRET;",
            "const { NODE_ENV, DATABASE_URL } = process.env;",
            "export default async function Cart() { return <p />; }",
            'export const metadata = { title: "Cart" };',
        ),
        ("app/shop/page.tsx", "export default function P() { const [n] = useState(0); return n; }"),
        ("src/app/layout.jsx", "export default () => <a onClick={() => go()} />;"),
        ("app/page.tsx", 'export default function P() { return localStorage.getItem("a"); }'),
        ("lib/actions.ts", '"use server";\nexport async function f() { useEffect(g); }'),
    ),
    allows=(
        *_client(
            'import type { Stats } from "node:fs";\nimport { type Row } from "@/lib/db";',
            'import { Role } from "@prisma/client";\nimport { save } from "./actions";',
            "const url = process.env.NEXT_PUBLIC_URL, mode = process.env.NODE_ENV;",
            "export default function Cart() { const save = async () => {}; useEffect(save); }",
        ),
        ("app/page.tsx", 'import fs from "fs";\nexport default async () => process.env.SECRET;'),
        ("app/page.tsx", '// "use client" is not needed\nimport fs from "fs";'),
        ("app/page.tsx", "const document = load();\nexport default () => document.title;"),
        ("app/widgets/Menu.tsx", "export const Menu = () => useState(false);"),
        ("src/Counter.tsx", "export const Counter = () => useState(0);"),
        (
            "app/routes/cart.tsx",
            'import { Link } from "react-router";\nexport default () => useRef();',
        ),
    ),
)
