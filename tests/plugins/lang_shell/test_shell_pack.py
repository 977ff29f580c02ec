"""The functions and variables of shell scripts, and who uses them."""

PROJECT = {
    "lib/log.sh": (
        "readonly LEVEL=2\n# Prints to standard error.\nlog::warn() { stamp; }\n"
        "function clean-up { local LEVEL=1; echo $LEVEL; }\nusage() { :; }\n"
    ),
    "lib/time.sh": "stamp() { date; }\n",
    "bin/ship": (
        '#!/bin/bash\n. "${BASH_SOURCE%/*}/../lib/log.sh"\ntrap clean-up EXIT\n'
        'ship() { log::warn "$(usage) ${LEVEL:-0}"; }\nquiet() { echo usage; }\n'
    ),
    "bin/other.sh": "usage() { :; }\nrun_it() {\n  usage\n  ./bin/ship\n}\n",
    "checks/log.bats": 'load ../lib/log.sh\n@test "it warns" {\n  run log::warn a\n}\n',
}


def test_a_command_calls_the_function_that_its_script_sees(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert callers(sandbox, "log::warn") == {"ship": "exact", "test_it_warns": "exact"}
    assert callers(sandbox, "lib/log.sh::usage") == {"ship": "exact"}
    assert callers(sandbox, "bin/other.sh::usage") == {"run_it": "exact"}
    assert callers(sandbox, "stamp") == {"log::warn": "likely"}
    assert callers(sandbox, "LEVEL", "use") == {"ship": "exact"}
    assert sandbox.call("find_references", target="clean-up")["results"][0]["line"] == 3
    assert callers(sandbox, "bin/ship", "import") == {"run_it": "exact"}


def test_impact_suggests_bats(make_sandbox):
    reply = make_sandbox(PROJECT).call("analyze_impact", target="log::warn")
    assert reply["testCommand"] == "bats checks/log.bats"
