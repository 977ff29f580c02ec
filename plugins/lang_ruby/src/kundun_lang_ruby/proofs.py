"""What is sure to fail in Ruby."""

import posixpath
import re

from kundun.api import File, Index, Proofs

# The methods of `Object` and `Class`, and those that Active Support and test libraries add to them.
OF_OBJECTS = re.compile(
    r"""(?x) \W.* | (?:to|as|instance|singleton|class|const|define|remove|public|private|protected
      |method|module|attr|[cm]attr|pretty|must|wont|should|deep|with|require|include|undef|alias)(?:s|_\w+)?[?!=]?
    | (?:nil|is_a|kind_of|respond_to|frozen|eql|equal|blank|present|in|acts_like|duplicable
      |html_safe|tainted|anonymous|autoload)\?
    | new | allocate | name | superclass | ancestors | subclasses | descendants | constants
    | prepend | send | __\w+ | object_id | hash | inspect | dup | clone | freeze | tap | then
    | yield_self | itself | extend | display
    | enum_for | try!? | presence\w* | (?:de)?constantize
    | stubs? | unstub | expects | any_instance | delay | ai | awesome_inspect | pry"""
)
PLAIN_LINES = "def|end|class|module|private|protected|public|attr_\\w+|include|extend|self"


def module_places(index: Index, file: File, module: str) -> list[str]:
    is_relative = module.startswith(".") and "#" not in module
    is_sure = is_relative and not re.search(r"""\brequire[ (]+["']\.""", index.text(file))
    return [posixpath.join(posixpath.dirname(file.path), module)] if is_sure else []


PROOFS = Proofs(
    has_anyway=lambda index, file, name: bool(OF_OBJECTS.fullmatch(name)),
    plain_bases=("Object", "BasicObject", "Kernel", "Module", "Class"),
    checks_calls=True,
    # Any call in the body of a class may be a macro. Its lines are those one level in.
    makes_members=rf"(?m)^( *)(?:class|module) .*\n(?:(?:\1 .*)?\n)*?"
    rf"\1  (?!(?:{PLAIN_LINES})\b)[a-z%\[]"
    r"|define_\w*method|_eval\b|_exec\b|\bclass_methods\b|\bincluded\b|[.(]extend\b"
    r"|\balias|\bsend\b|attr_\w+[ (]+[^:\s]|< [\w:]+[.(\[]|delegat"
    r"|^ *(?:include|prepend) (?![A-Z][\w:]* *$)",
    patches=r"\bNAME\.(?:include|prepend|extend|send|singleton_class|define_\w+|\w+_e(?:val|xec))\b"
    r"|\brefine[ (]NAME\b",
    sets_member=r"""define_\w*method\W+NAME\b|\bdef (?!self)\w+\.NAME\b""",
    sets_any_member=r"\w\.(?:define_singleton_method|singleton_class|extend)\b|\bclass << (?!self)"
    r"|\b[a-z_]+\.(?:define_method|class_e(?:val|xec)|send\(:(?:define_method|attr_\w+))\b",
    guards=r"\b(?:is_a|kind_of|instance_of|respond_to)\?|\bcase\b|(?:NoMethod|Argument|Name)Error"
    r"|\b(?:allow|stubs?|expects|extend|double)\b|_eval\b|_exec\b|singleton",
    module_places=module_places,
    generated_modules=r"\bext/|_(?:ext|pb)$|\.(?:so|bundle)$",
    library_names={
        "rails view": r"^(?:devise|kaminari|active_\w+|action_\w+|doorkeeper"
        r"|layouts/(?:action|turbo))",
        "route": r"^(?:rails|polymorphic|asset|image|font|video|audio|javascript|stylesheet"
        r"|vite|turbo|current|edit_polymorphic|new_polymorphic)(?:_|$)"
        r"|session|registration|password|confirmation|unlock|invitation|omniauth|oauth"
        r"|(?:^|_)admin_",
        "translation key": r"^(?:active\w+|errors|date|time|datetime|number|support|helpers"
        r"|devise|views|doorkeeper|simple_form|pagy)\.",
    },
)
