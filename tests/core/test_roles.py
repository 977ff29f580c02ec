"""What is not code is known as such."""

import pytest

BANNER = "/*!\n * Widgets v3.1.0\n * Released under the MIT license\n */\nvar a = 1\n"


@pytest.mark.parametrize(
    ("path", "text", "role"),
    [
        ("lang/de/auth.php", "<?php return [];", "translation"),
        ("shop/tests_e2e/login.py", "x = 1", "test"),
        ("integration-tests/cart.ts", "let x", "test"),
        ("shop/test_runner/main.py", "x = 1", "source"),
        ("src/lang/pt-BR.json", "{}", "translation"),
        ("config/locales/devise.en.yml", "en:", "translation"),
        ("app/locale/fr/LC_MESSAGES/django.po", "", "translation"),
        ("res/messages_de.properties", "", "translation"),
        ("src/i18n/index.js", "let a", "source"),
        ("src/lang/Parser.php", "<?php", "source"),
        ("contrib/messages/api.py", "a = 1", "source"),
        ("app/fixtures/users.json", "[]", "data"),
        ("app/fixtures/load.py", "a = 1", "source"),
        ("static/js/widgets.js", BANNER, "vendored"),
        ("src/widgets.js", BANNER, "source"),
        ("static/app.min.js", "a", "generated"),
        ("composer.lock", "{}", "generated"),
    ],
)
def test_a_file_has_its_role(make_sandbox, path, text, role):
    assert make_sandbox({path: text}).call("get_file_context", path=path)["file"]["role"] == role
