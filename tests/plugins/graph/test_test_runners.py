"""The tests that `impact` finds, and the command that runs them."""

import pytest


def test_an_inline_rust_test_is_a_test(project):
    sandbox = project(
        {
            "Cargo.toml": '[package]\nname = "post"',
            "src/lib.rs": """
                pub fn grams() -> u32 { 1 }
                pub fn alone() {}
                #[cfg(test)]
                mod tests {
                    use super::*;
                    #[test]
                    #[should_panic]
                    fn weighs() { assert_eq!(grams(), 2); }
                }
            """,
        }
    )

    reply = sandbox.call("analyze_impact", target="grams")

    assert [test["relativePath"] for test in reply["tests"]] == ["src/lib.rs"]
    assert reply["testCommand"] == "cargo test"
    assert not sandbox.call("analyze_impact", target="alone")["tests"]


@pytest.mark.parametrize(
    ("test", "command"),
    [
        ("import { test } from 'bun:test'\ntest('a', () => tally())", "bun test ./a.test.ts"),
        ("Deno.test('a', () => tally())", "deno test a.test.ts"),
    ],
)
def test_a_runtimes_own_tests_get_its_command(project, test, command):
    files = {
        "a.ts": "export function tally() {}",
        "a.test.ts": f"import {{tally}} from './a'\n{test}",
    }

    assert project(files).call("analyze_impact", target="tally")["testCommand"] == command


def test_described_class_is_the_nearest_described_one(project):
    sandbox = project(
        {
            "lib/fares.rb": "class Fare\n  def total = 1\nend\nclass Toll\n  def total = 2\nend",
            "spec/fare_spec.rb": """
                RSpec.describe Fare do
                  describe Toll do
                    it { described_class.new.total }
                  end
                  describe "#total" do
                    it { described_class.new.total }
                  end
                end
            """,
        }
    )

    for target, line in (("Toll.total", 3), ("Fare.total", 6)):
        found = sandbox.call("find_references", target=target)["results"]
        assert [one["line"] for one in found] == [line]


def test_a_weak_guess_comes_last_and_says_so(project):
    sandbox = project(
        {
            "fees.py": "def fee(): ...\ndef other(): ...",
            "tests/test_a.py": "from fees import other\ndef test_fee(): other()",
            "tests/test_b.py": "from fees import fee\ndef test_it(): fee()",
        }
    )

    first, last = sandbox.call("analyze_impact", target="fee")["tests"]

    assert first["relativePath"] == "tests/test_b.py"
    assert last["reason"] == "a weak guess: it imports fees.py"
