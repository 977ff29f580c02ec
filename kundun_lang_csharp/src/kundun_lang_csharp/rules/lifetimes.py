"""Services that belong to one request and are kept for all."""

import re
from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_lang_csharp.rules.syntax import LAMBDAS, TYPES, name_of, simple_name
from kundun_treesitter.rules import Doubt, Flagged, Node, finder

SINGLETON = r"(?:Try)?Add(?:Keyed)?Singleton|AddHostedService"
SCOPED = r"(?:Try)?Add(?:Keyed)?Scoped|AddDbContext(?:Pool)?"
PER_REQUEST = r"\w*(?:DbContext|DataContext|UnitOfWork|(?:Db|[Ss]ql|Sqlite)Connection)|HttpContext"
# Entity Framework's contexts are often named without `Db`.
MAY_BE_PER_REQUEST = (
    r"\w+(?<!Serializer)(?<!Json)(?<!Synchronization)(?<!Load)Context|I?CurrentUser\w*"
)
HOSTED_BASES = {"BackgroundService", "IHostedService"}


def find_captive_services(root: Node) -> Flagged:
    calls = root.find("invocation_expression")
    classes = {declaration["name"].text: declaration for declaration in root.find(*TYPES)}
    scoped = {
        name for call in calls if re.fullmatch(SCOPED, name_of(call)) for name in _services(call)
    }
    scoped |= {
        name
        for name, declaration in classes.items()
        if any(map(_is_per_request, _bases(declaration)))
    }

    def is_scoped(name: str) -> bool:
        return name in scoped or _is_per_request(name)

    def captures(name: str) -> bool:
        return name in classes and any(map(is_scoped, _dependencies(classes[name])))

    for call in calls:
        if re.fullmatch(SINGLETON, name_of(call)):
            services = set(_services(call))
            if any(is_scoped(name) or captures(name) for name in services):
                yield call
            elif any(re.fullmatch(MAY_BE_PER_REQUEST, name) for name in services - classes.keys()):
                yield Doubt(call)
        elif name_of(call) == "AddDbContext" and _asks_for_a_singleton(call):
            yield call
    for name, declaration in classes.items():
        if HOSTED_BASES.intersection(_bases(declaration)) and captures(name):
            yield declaration["name"]


def _is_per_request(name: str) -> bool:
    return bool(re.fullmatch(PER_REQUEST, name))


def _services(call: Node) -> Iterator[str]:
    """Yield the types that a registration names, makes or resolves."""
    yield from map(simple_name, call["function"]["name"].child("type_argument_list").children)
    arguments = call["arguments"]
    inner = arguments.find("invocation_expression")
    if any(name_of(inner_call).endswith("Scope") for inner_call in inner):
        return
    for node in arguments.find("typeof_expression", "object_creation_expression"):
        makes_a_factory = arguments.holds(node.enclosing(*LAMBDAS).enclosing(*LAMBDAS))
        if not makes_a_factory:
            yield simple_name(node["type"])
    for resolved in inner:
        if name_of(resolved) in ("GetService", "GetRequiredService"):
            yield simple_name(resolved["function"]["name"].child("type_argument_list")[0])


def _asks_for_a_singleton(call: Node) -> bool:
    """Return whether a registration's first lifetime is singleton. The second is the options'."""
    lifetimes = [
        argument
        for argument in call["arguments"].children
        if "ServiceLifetime." in argument[-1].text
    ]
    return any(
        lifetime.text.endswith("Singleton") and lifetime["name"].text != "optionsLifetime"
        for lifetime in lifetimes[:1]
    )


def _bases(declaration: Node) -> list[str]:
    return [simple_name(base) for base in declaration.child("base_list").children]


def _dependencies(declaration: Node) -> list[str]:
    lists = [
        constructor["parameters"] for constructor in declaration.find("constructor_declaration")
    ]
    lists.append(declaration.child("parameter_list"))
    return [
        simple_name(parameter["type"]) for parameters in lists for parameter in parameters.children
    ]


DI_LIFETIME = Rule(
    code="cs/di-lifetime",
    languages=("csharp",),
    severity="warning",
    message="A scoped service seems to live as long as the application. Consider AddScoped.",
    reason="All requests then share one context or connection, which is not safe across threads.",
    fix="Register it as scoped, or let the singleton make a scope with IServiceScopeFactory.",
    find=finder(GRAMMAR, find_captive_services, needs="Singleton|HostedService|BackgroundService"),
    flags=(
        "builder.Services.AddSingleton<IOrders, Data.OrdersDbContext>();",
        "services.AddSingleton(typeof(IUnitOfWork), typeof(Work));",
        "services.TryAddSingleton(_ => new SqlConnection(text));",
        "services.AddDbContext<Store>(o => o.UseSqlite(text), ServiceLifetime.Singleton);",
        "services.AddSingleton<Store>();\nclass Store : DbContext {}",
        "services.AddScoped<ICart, Cart>();\nservices.AddSingleton<Prices>();\n"
        "class Prices { public Prices(ICart cart) {} }",
        "services.AddScoped<Cart>();\n"
        "services.AddSingleton(p => new Prices(p.GetRequiredService<Cart>()));",
        "services.AddSingleton<BloggingContext>();",
        "class Mailer(ShopDbContext db) : BackgroundService {}",
    ),
    allows=(
        "services.AddDbContext<ShopDbContext>();\nservices.AddSingleton<IClock, Clock>();",
        "services.AddSingleton<IHttpContextAccessor, HttpContextAccessor>();",
        "services.AddSingleton<IDbContextFactory<ShopDbContext>, Factory>();",
        "services.AddSingleton<Func<IDbConnection>>(_ => () => new SqlConnection(text));",
        "services.AddSingleton<Prices>();\nclass Prices(IServiceScopeFactory scopes) {}",
        "services.AddSingleton<ShopJsonContext>();",
        "services.AddScoped<Prices>();\nclass Prices(ShopDbContext db) {}",
    ),
)
