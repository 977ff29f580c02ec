"""Everything that a plugin may use. The other modules of the core are private and may change.

`docs/plugins.md` shows the few that most plugins need, and `docs/api.md` lists them all.
"""

from kundun import __version__
from kundun.config.values import config_keys
from kundun.declarations import forms
from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation, Prompt, Resource, ToolSet
from kundun.declarations.proofs import Proofs
from kundun.declarations.providers import Hit, SearchProvider, SearchQuery
from kundun.declarations.records import (
    AnchorSummary,
    Breakage,
    BrokenCall,
    CodeMatch,
    Component,
    DanglingReference,
    Drift,
    Finding,
    MemorySummary,
    Mention,
    Omission,
    Problem,
    Record,
    TaskSummary,
    Unjudged,
    Violation,
)
from kundun.declarations.resolvers import Resolver
from kundun.declarations.results import (
    BriefResult,
    CheckResult,
    CleanupResult,
    CodeContextResult,
    DoctorResult,
    FindResult,
    HealthResult,
    MetricsResult,
    SummaryResult,
    TaskOverview,
)
from kundun.declarations.rules import Document, Place, Rule, Severity
from kundun.declarations.sections import (
    Brief,
    Check,
    Cleanup,
    CodeContext,
    Doctor,
    Find,
    Health,
    Metrics,
    Restore,
    Section,
    Summary,
)
from kundun.index.derived import AnalysedFile, IndexRows
from kundun.index.disk_cache import DiskCache
from kundun.index.languages import Languages
from kundun.index.reading.view import Index
from kundun.index.selecting.ignore import path_matcher
from kundun.project.changes import FileChange
from kundun.project.checkouts import Checkout, changes_since, changes_to_review, checkouts_of
from kundun.project.definitions import SymbolChange
from kundun.project.foreground import GivenUp
from kundun.project.path_filter import matching_paths, path_param
from kundun.project.project import Project
from kundun.runtime.dispatch import explain
from kundun.runtime.host import Command, Host
from kundun.store.database import Store
from kundun.store.events import Event
from kundun.store.faults import DAMAGE
from kundun.store.migrations import Migration
from kundun.store.records import RecordKind
from kundun.system.files import read_regular, write_atomically
from kundun.system.git import Git
from kundun.system.paths import NoProject, inside, is_marked, native_path, own_command, user_folder
from kundun.system.plugins import Plugins, hookimpl, hookspec
from kundun.system.processes import Child, can_fork, is_supervised, start_detached
from kundun.values import limits
from kundun.values.caller import Caller
from kundun.values.contributions import Contribution, Request, Result, merge
from kundun.values.conversion import structure_arguments
from kundun.values.errors import (
    InvalidArgument,
    KundunError,
    NotFound,
    describe,
    did_you_mean,
    nearest,
)
from kundun.values.facts import (
    FUNCTION_KINDS,
    TYPE_KINDS,
    Facts,
    FormalParameter,
    Import,
    Invocation,
    Reference,
    ReferenceKind,
    Symbol,
)
from kundun.values.fitting import fit
from kundun.values.globs import expand_braces
from kundun.values.json_text import JsonText
from kundun.values.languages import Extractor, Language, Parser
from kundun.values.lazy import lazy
from kundun.values.masking import MASK, mask_secrets
from kundun.values.paging import limit_param, offset_param, page
from kundun.values.parameters import NoParameters, Parameter, json_schema, param, parameters_of
from kundun.values.patterns import is_too_repetitive
from kundun.values.places import Chunk, File, Location, Role, Span, SymbolEntry, name_parts
from kundun.values.rendering import (
    by_file,
    count_of,
    next_page,
    outline,
    printable,
    table,
    without_colours,
)
from kundun.values.replies import Reply, to_json, to_reply
from kundun.values.text import SavedText, decode
from kundun.values.timestamps import timestamp
from kundun.values.words import keywords_of, words_of

__all__ = [
    "DAMAGE",
    "FUNCTION_KINDS",
    "MASK",
    "TYPE_KINDS",
    "AnalysedFile",
    "AnchorSummary",
    "Breakage",
    "Brief",
    "BriefResult",
    "BrokenCall",
    "Caller",
    "Check",
    "CheckResult",
    "Checkout",
    "Child",
    "Chunk",
    "Cleanup",
    "CleanupResult",
    "CodeContext",
    "CodeContextResult",
    "CodeMatch",
    "Command",
    "Component",
    "Contribution",
    "DanglingReference",
    "DiskCache",
    "Doctor",
    "DoctorResult",
    "Document",
    "Drift",
    "Event",
    "Extractor",
    "Facts",
    "File",
    "FileChange",
    "Find",
    "FindResult",
    "Finding",
    "FormalParameter",
    "Git",
    "GivenUp",
    "Health",
    "HealthResult",
    "Hit",
    "Host",
    "Import",
    "Index",
    "IndexRows",
    "InvalidArgument",
    "Invocation",
    "Job",
    "JsonText",
    "KundunError",
    "Language",
    "Languages",
    "Location",
    "MemorySummary",
    "Mention",
    "Metrics",
    "MetricsResult",
    "Migration",
    "NoParameters",
    "NoProject",
    "NotFound",
    "Omission",
    "Operation",
    "Parameter",
    "Parser",
    "Place",
    "Plugins",
    "Problem",
    "Project",
    "Prompt",
    "Proofs",
    "Record",
    "RecordKind",
    "Reference",
    "ReferenceKind",
    "Reply",
    "Request",
    "Resolver",
    "Resource",
    "Restore",
    "Result",
    "Role",
    "Rule",
    "SavedText",
    "SearchProvider",
    "SearchQuery",
    "Section",
    "Severity",
    "Span",
    "Store",
    "Summary",
    "SummaryResult",
    "Symbol",
    "SymbolChange",
    "SymbolEntry",
    "TaskOverview",
    "TaskSummary",
    "ToolSet",
    "Unjudged",
    "Violation",
    "__version__",
    "by_file",
    "can_fork",
    "changes_since",
    "changes_to_review",
    "checkouts_of",
    "config_keys",
    "count_of",
    "decode",
    "describe",
    "did_you_mean",
    "expand_braces",
    "explain",
    "fit",
    "forms",
    "hookimpl",
    "hookspec",
    "inside",
    "is_marked",
    "is_supervised",
    "is_too_repetitive",
    "json_schema",
    "keywords_of",
    "lazy",
    "limit_param",
    "limits",
    "mask_secrets",
    "matching_paths",
    "merge",
    "name_parts",
    "native_path",
    "nearest",
    "next_page",
    "offset_param",
    "outline",
    "own_command",
    "page",
    "param",
    "parameters_of",
    "path_matcher",
    "path_param",
    "printable",
    "read_regular",
    "start_detached",
    "structure_arguments",
    "table",
    "timestamp",
    "to_json",
    "to_reply",
    "user_folder",
    "without_colours",
    "words_of",
    "write_atomically",
]
