"""Each framework's request reaches a query, and a bound parameter is left alone."""

import pytest

from kundun.api import Document
from kundun.testing import installed_rules

RULES = {rule.code: rule for rule in installed_rules()}
# By file name ending: the language, its rule, and a statement with VALUE joined and with it bound.
# VALUE stands where a name belongs, so that only request data makes it a warning.
SQL = '"SELECT a FROM t ORDER BY "'
BOUND = '"SELECT a FROM t WHERE b = ?"'
LANGUAGES = {
    "py": (
        "python",
        "py/sql-concat",
        f"db.execute({SQL} + VALUE)",
        f"db.execute({BOUND}, [VALUE])",
    ),
    "ts": (
        "typescript",
        "js/unsafe-handler",
        f"db.query({SQL} + VALUE)",
        f"db.query({BOUND}, [VALUE])",
    ),
    "php": ("php", "php/sql-concat", f"DB::select({SQL} . VALUE)", f"DB::select({BOUND}, [VALUE])"),
    "go": ("go", "go/sql-concat", f"db.Query({SQL} + VALUE)", f"db.Query({BOUND}, VALUE)"),
    "cs": (
        "csharp",
        "cs/sql-concat",
        f"db.FromSqlRaw({SQL} + VALUE)",
        f"db.FromSqlRaw({BOUND}, VALUE)",
    ),
    "java": (
        "java",
        "java/sql-concat",
        f"jdbc.query({SQL} + VALUE)",
        f"jdbc.query({BOUND}, VALUE)",
    ),
    "rb": (
        "ruby",
        "rb/sql-concat",
        f"T.find_by_sql({SQL} + VALUE)",
        f"T.find_by_sql([{BOUND}, VALUE])",
    ),
}
GO = "package p\nfunc h(%s) { RUN }"
# By framework: a path, a handler in which RUN stands for the statement, and ways to read input.
HANDLERS = {
    "Django": (
        "a.py",
        "def v(request):\n    RUN",
        'request.GET["s"]',
        'request.POST.get("s")',
        'request.META["HTTP_X_SORT"]',
        'json.loads(request.body)["s"]',
    ),
    "Django, class": (
        "a.py",
        "class V(View):\n    def f(self):\n        RUN",
        'self.request.GET.get("s", "id")',
    ),
    "DRF": (
        "a.py",
        "class V(APIView):\n    def get(self, request):\n        RUN",
        'request.query_params["s"]',
        'request.data.get("s")',
    ),
    "Django Ninja": (
        "a.py",
        '@api.get("/a")\ndef v(request, s: str, body: In):\n    RUN',
        "s",
        "body.sort",
    ),
    "Flask": (
        "a.py",
        '@app.route("/<s>")\ndef v(s):\n    RUN',
        "s",
        'request.args.get("s")',
        'request.form["s"]',
        'request.get_json()["s"]',
    ),
    "FastAPI": (
        "a.py",
        '@router.post("/a")\nasync def v(r: Request, body: In, s: str = Query()):\n    RUN',
        "s",
        "body.sort",
        'r.query_params["s"]',
        '(await r.json())["s"]',
    ),
    "Express": (
        "a.ts",
        'app.get("/a", (a, res) => { RUN });',
        "a.query.s",
        'a.get("x-sort")',
        "a.body.sort.by",
    ),
    "Koa": (
        "a.ts",
        'router.get("/a", async (ctx) => { RUN });',
        "ctx.query.s",
        "ctx.params.s",
        "ctx.request.body.s",
    ),
    "Hono": (
        "a.ts",
        'app.get("/a", async (c) => { RUN });',
        'c.req.query("s")',
        'c.req.param("s")',
        "(await c.req.json()).s",
    ),
    "Fastify": (
        "a.ts",
        'app.route({ url: "/a", handler(request, reply) { RUN } });',
        "request.query.s",
        "request.headers.s",
    ),
    "Nest": (
        "a.ts",
        'class C { @Post() f(@Param("s") s: string, @Body() b: In, @Req() r) { RUN } }',
        "s",
        "b.sort",
        "r.query.s",
    ),
    "Next.js route": (
        "app/a/route.ts",
        "export async function GET(r, { params }) { RUN }",
        'r.nextUrl.searchParams.get("s")',
        "(await params).s",
    ),
    "Next.js page": (
        "app/page.ts",
        "export default async function P({ searchParams }) { RUN }",
        "(await searchParams).s",
    ),
    "Next.js action": (
        "a.ts",
        '"use server";\nexport async function f(form: FormData) { RUN }',
        'form.get("s")',
    ),
    "tRPC": (
        "a.ts",
        "p.input(z.object({ s: z.string() })).query(({ input }) => { RUN });",
        "input.s",
    ),
    "SvelteKit load": (
        "a/+page.server.ts",
        "export const load = async ({ url, params }) => { RUN };",
        'url.searchParams.get("s")',
        "params.s",
    ),
    "SvelteKit action": (
        "a/+page.server.ts",
        "export const actions = { add: async (event) => { RUN } };",
        '(await event.request.formData()).get("s")',
    ),
    "Laravel": (
        "a.php",
        "<?php function f(SortRequest $r) { RUN; }",
        "$r->input('s')",
        "$r->s",
        "request('s')",
        "request()->query('s')",
        "Request::get('s')",
    ),
    "Symfony": (
        "a.php",
        "<?php class C { #[Route('/{s}')]\n"
        "function f(Request $r, string $s, #[MapQueryParameter] string $t) { RUN; } }",
        "$r->query->get('s')",
        "$r->getPayload()->getString('s')",
        "$s",
        "$t",
    ),
    "net/http": (
        "a.go",
        GO % "w http.ResponseWriter, r *http.Request",
        'r.URL.Query().Get("s")',
        'r.PathValue("s")',
        'r.Header.Get("S")',
    ),
    "net/http, body": (
        "a.go",
        "package p\nfunc h(r *http.Request) { var b In; json.NewDecoder(r.Body).Decode(&b); RUN }",
        "b.Sort",
    ),
    "chi": ("a.go", GO % "w http.ResponseWriter, r *http.Request", 'chi.URLParam(r, "s")'),
    "gin": (
        "a.go",
        GO % "c *gin.Context",
        'c.DefaultQuery("s", "id")',
        'c.Param("s")',
        'c.Request.FormValue("s")',
    ),
    "gin, body": (
        "a.go",
        "package p\nfunc h(c *gin.Context) { var b In; c.ShouldBindJSON(&b); RUN }",
        "b.Sort",
    ),
    "echo": (
        "a.go",
        GO % "c echo.Context",
        'c.QueryParam("s")',
        'c.FormValue("s")',
        'c.Request().Header.Get("S")',
    ),
    "ASP.NET": (
        "A.cs",
        "class AController { public void F(string s, [FromBody] In b) { RUN; } }",
        "s",
        "b.Sort",
        'Request.Query["s"]',
    ),
    "ASP.NET, minimal": (
        "A.cs",
        'app.MapGet("/a", (string s, HttpContext c) => { RUN; });',
        "s",
        'c.Request.Form["s"]',
    ),
    "Spring": (
        "A.java",
        "class A { @GetMapping"
        " void f(String s, @RequestBody In b, HttpServletRequest r) { RUN; } }",
        "s",
        "b.getSort()",
        'r.getParameter("s")',
    ),
    "Rails": (
        "a.rb",
        "def index\n  RUN\nend",
        "params[:s]",
        "params.require(:a).fetch(:s)",
        'request.headers["S"]',
        "cookies[:s]",
    ),
}
# Handlers whose framework makes a number or a choice of the value.
CONVERTED = {
    "FastAPI": ("a.py", '@app.get("/a")\ndef v(n: int):\n    RUN', "n"),
    "FastAPI, model": (
        "a.py",
        'class In(Model):\n    rank: int\n@app.post("/a")\ndef v(b: In):\n    RUN',
        "b.rank",
    ),
    "Nest": ("a.ts", 'class C { @Get() f(@Param("n", ParseIntPipe) n) { RUN } }', "n"),
    "tRPC": (
        "a.ts",
        'p.input(z.object({ s: z.enum(["a"]) })).query(({ input }) => { RUN });',
        "input.s",
    ),
    "Laravel": (
        "a.php",
        "<?php function f(Request $r) { RUN; }",
        "$r->integer('n')",
        "$r->user()->id",
    ),
    "gin": (
        "a.go",
        "package p\ntype In struct{ Rank int }\n"
        "func h(c *gin.Context) { var b In; c.Bind(&b); RUN }",
        "b.Rank",
    ),
    "Spring": ("A.java", "class A { void f(@RequestParam Direction d) { RUN; } }", "d"),
}


def cases(handlers):
    return pytest.mark.parametrize(
        ("path", "handler", "value"),
        [
            pytest.param(path, handler, value, id=f"{name}: {value}")
            for name, (path, handler, *values) in handlers.items()
            for value in values
        ],
    )


def warnings(path, handler, value, *, is_bound=False):
    language, code, joined, bound = LANGUAGES[path.rpartition(".")[2]]
    text = handler.replace("RUN", (bound if is_bound else joined).replace("VALUE", value))
    return [
        place for place in RULES[code].find(Document(path, language, text)) if not place.doubtful
    ]


@cases(HANDLERS)
def test_request_data_in_sql_is_a_warning_unless_it_is_bound(path, handler, value):
    assert warnings(path, handler, value)
    assert not warnings(path, handler, value, is_bound=True)


@cases(CONVERTED)
def test_what_a_framework_has_converted_is_no_warning(path, handler, value):
    assert not warnings(path, handler, value)
