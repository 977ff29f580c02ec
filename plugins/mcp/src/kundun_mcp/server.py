"""The MCP server, for any transport and both protocol generations."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import anyio
import attrs
from mcp import MCPError, UriTemplate, types
from mcp.server import Server, ServerRequestContext

from kundun.api import (
    Caller,
    Host,
    KundunError,
    NotFound,
    Project,
    Prompt,
    Reply,
    Resource,
    ToolSet,
    __version__,
    explain,
    mask_secrets,
    printable,
    to_json,
)
from kundun_mcp.callers import caller_of
from kundun_mcp.instructions import instructions
from kundun_mcp.projects import ServedProjects
from kundun_mcp.replies import ReplyFormat
from kundun_mcp.tools import DOTTED_PREFIX, ROOT_ARGUMENT, as_tool, listed, without_repeated_hints
from kundun_mcp.updates import Updates

T = TypeVar("T")
Context = ServerRequestContext[Any]
JSON = "application/json"
MISSING = (NotFound.code, "unknown_")  # how the codes for a thing that does not exist begin
RESOURCE_NOT_FOUND = -32002
STATELESS_VERSION = "2026-07-28"  # which dropped that code


def build_server(
    host: Host,
    *,
    tools: ToolSet = "standard",
    dotted_names: bool = False,
    replies: ReplyFormat = "json",
    projects: ServedProjects | None = None,
) -> Server[Any]:
    """Return a server for the host's project. If that is unusable, each call says why."""
    handlers = Handlers(host, projects or ServedProjects(host), tools, dotted_names, replies)
    return Server(
        "kundun",
        version=__version__,
        instructions=handlers.instructions(),
        lifespan=handlers.lifespan,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
        on_subscribe_resource=handlers.subscribe,
        on_unsubscribe_resource=handlers.unsubscribe,
        on_subscriptions_listen=handlers.updates.listen,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )


async def _in_thread(function: Callable[..., T], *arguments: object, **options: object) -> T:
    # Abandoned on cancellation, so that a long scan cannot keep the server from exiting.
    work = partial(function, *arguments, **options)
    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


def _not_found(context: Context) -> int:
    """Return the code for a missing resource in the client's version of the protocol."""
    is_older = context.protocol_version < STATELESS_VERSION
    return RESOURCE_NOT_FOUND if is_older else types.INVALID_PARAMS


class Handlers:
    def __init__(
        self,
        host: Host,
        projects: ServedProjects,
        tools: ToolSet,
        dotted: bool,
        replies: ReplyFormat,
    ) -> None:
        self._host = host
        self._projects = projects
        # With several projects, each call is checked against the config of its own.
        self._plugins = host.plugins if projects.roots else host.enabled_plugins
        self._listed = listed(host.operations(self._plugins), tools)
        self._dotted = dotted
        self._wants_text = replies == "text"
        self.updates = Updates(host)

    def instructions(self) -> str:
        problem = None
        try:
            self._projects.choose().config  # noqa: B018 - reading it is what checks it
        except KundunError as error:
            problem = None if self._projects.roots else str(error)
        return instructions(self._listed, self._projects.roots, problem)

    @asynccontextmanager
    async def lifespan(self, _: Server[Any]) -> AsyncIterator[None]:
        try:
            async with anyio.create_task_group() as self._background:
                self._background.start_soon(self.updates.follow)
                yield
                self._background.cancel_scope.cancel()
        finally:
            self._projects.close()

    # Tools

    async def list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        # Every client asks this as it connects, so it is where a session and indexing begin.
        caller = caller_of(context)
        self._background.start_soon(_in_thread, self._greet, caller)
        several = bool(self._projects.roots)
        tools = [
            as_tool(operation, caller.client_name, dotted=self._dotted, choose_root=several)
            for operation in self._listed
        ]
        return types.ListToolsResult(tools=without_repeated_hints(tools))

    def _greet(self, caller: Caller) -> None:
        with suppress(KundunError, OSError):  # a call will explain
            self._projects.enter(self._projects.choose(), caller)

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        name = mask_secrets(params.name.removeprefix(DOTTED_PREFIX))  # a wrong one is logged
        caller = attrs.evolve(caller_of(context), wants_text=self._wants_text)
        reply = await _in_thread(self._answer, name, params.arguments or {}, caller, is_tool=True)
        if not (reply["ok"] or self._is_tool(name)):
            error = reply["error"]
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. {error['message']}", error)
        if self._wants_text:
            text = reply["text"] if reply["ok"] else reply["error"]["message"]
        else:
            text = to_json(reply)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error=not reply["ok"]
        )

    def _is_tool(self, name: str) -> bool:
        operation = self._host.find_operation(name)
        return bool(operation and operation.tools and not operation.local)

    def _answer(
        self, name: str, given: Mapping[str, Any], caller: Caller, *, is_tool: bool
    ) -> Reply:
        arguments = dict(given)
        try:
            project = self._projects.choose(arguments.pop(ROOT_ARGUMENT, None))
            self._projects.enter(project, caller)
            if is_tool:
                self._require_tool(project, name, caller)
            return project.dispatch(name, arguments, caller).reply
        except Exception as error:
            return explain(error).reply()

    def _require_tool(self, project: Project, name: str, caller: Caller) -> None:
        """Refuse a name that is no tool here, and put that on record as any failed call is."""
        try:
            if self._host.operation(name, local=False, plugins=project.plugins).tools is None:
                raise KundunError(
                    f"`{name}` is not an MCP tool.",
                    "Use the command line.",
                    code="unknown_operation",
                )
        except KundunError as error:
            call = {"caller": caller, "operation": printable(name[:80]), "durationMs": 0.0}
            with project.scope(caller):
                project.announce("call.finished", **call, error=error.code, reason=error.cause)
            raise

    # Resources

    def _resources(self, *, templates: bool) -> list[Resource]:
        declared = self._plugins.collect("kundun_resources", Resource)
        return [resource for resource in declared if ("{" in resource.uri) == templates]

    async def list_resources(self, *_: object) -> types.ListResourcesResult:
        resources = [
            types.Resource(
                uri=resource.uri,
                name=resource.name,
                description=resource.description,
                mime_type=JSON,
            )
            for resource in self._resources(templates=False)
        ]
        return types.ListResourcesResult(resources=resources)

    async def list_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        templates = [
            types.ResourceTemplate(
                uri_template=resource.uri,
                name=resource.name,
                description=resource.description,
                mime_type=JSON,
            )
            for resource in self._resources(templates=True)
        ]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        for resource in self._plugins.collect("kundun_resources", Resource):
            if (variables := UriTemplate.parse(resource.uri).match(params.uri)) is not None:
                break
        else:
            raise MCPError(_not_found(context), f"There is no resource {params.uri[:200]}.")
        arguments = {**resource.arguments, **variables}
        reply = await _in_thread(
            self._answer, resource.operation, arguments, caller_of(context), is_tool=False
        )
        if not reply["ok"]:
            error = reply["error"]
            code = (
                _not_found(context) if error["code"].startswith(MISSING) else types.INVALID_PARAMS
            )
            raise MCPError(code, error["message"], error)
        text = types.TextResourceContents(uri=params.uri, mime_type=JSON, text=to_json(reply))
        return types.ReadResourceResult(contents=[text])

    async def subscribe(
        self, context: Context, params: types.SubscribeRequestParams
    ) -> types.EmptyResult:
        await self.updates.subscribe(caller_of(context).session_id, params.uri, context.session)
        return types.EmptyResult()

    async def unsubscribe(
        self, context: Context, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        self.updates.unsubscribe(caller_of(context).session_id, params.uri)
        return types.EmptyResult()

    # Prompts

    async def list_prompts(self, *_: object) -> types.ListPromptsResult:
        declared = self._plugins.collect("kundun_prompts", Prompt)
        prompts = [
            types.Prompt(name=prompt.name, description=prompt.description) for prompt in declared
        ]
        return types.ListPromptsResult(prompts=prompts)

    async def get_prompt(
        self, _: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        for prompt in self._plugins.collect("kundun_prompts", Prompt):
            if prompt.name == params.name:
                message = types.PromptMessage(
                    role="user", content=types.TextContent(text=prompt.text)
                )
                return types.GetPromptResult(description=prompt.description, messages=[message])
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt `{params.name[:80]}`.")
