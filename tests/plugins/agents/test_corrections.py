import pytest

from kundun_agents.hooks.corrections import stated_rule


@pytest.mark.parametrize(
    "prompt",
    [
        "remember: amounts are whole cents",
        "Please remember that staging shares its database",
        "No, never edit the generated files",
        "That broke it. We always use `Money` for amounts.",
        "In this repo we never mock the database",
        "From now on, run the linter first",
        "Don't ever commit to main",
        "Handlers must never touch the session",
        "Fix the test, and use pnpm - never use npm here",
        "- Always pass a timeout to requests.get()",
        "Migrations are squashed, remember that",
        "Nunca use float para dinheiro",
    ],
)
def test_a_standing_instruction_is_noticed(prompt):
    assert stated_rule(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        'Add a "remember me" box',
        "Remember the last selected tab",
        "Do you remember why we did that?",
        "Should we always retry here?",
        "Never mind, go on",
        "The job always fails on Fridays",
        "We never get a reply from the bank",
        "Never called after logout, so remove it",
        "Always returns null for guests",
        "It says `never call this twice`",
        "Explain this:\n```\n# Never call this twice\n```",
        "> Always use TLS\nSummarise the quote",
    ],
)
def test_an_ordinary_prompt_is_not(prompt):
    assert not stated_rule(prompt)
