import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import MASK, mask_secrets

FAKE = "n0tReal0n0tReal"
KEY_LINE = "Zm9v" * 16


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.py", 'DB_PASSWORD = "{}"'),
        ("a.py", "api_key: str = '{}'"),
        ("a.py", 'connect(user="shop", password="{}")'),
        ("a.py", 'SECRET_KEY = "{}"'),
        ("a.py", 'headers = {{"Authorization": "Bearer {}0000000"}}'),
        ("a.php", "<?php return ['client_secret' => '{}'];"),
        ("a.php", "<?php define('DB_PASSWORD', '{}');"),
        ("a.go", 'accessToken := "{}"'),
        ("a.go", 'dsn := "postgres://shop:{}@db.invalid/shop"'),
        ("a.go", 'dsn := "host=db user=shop password={} sslmode=off"'),
        ("a.go", 'dsn := "shop:{}@tcp(db:3306)/shop"'),
        ("a.cs", 'var s = "Server=db;Pwd={};";'),
        ("a.ts", "const x = `ghp_{}abcdefghijklmnopqrstu`"),
        ("a.ts", 'use("sk_live_{}0000")'),
        ("a.sql", "CREATE USER shop WITH PASSWORD '{}';"),
        ("a.sql", "CREATE USER shop IDENTIFIED BY '{}';"),
        ("a.yml", "db:\n  password: two words {} # note"),
        ("a.yml", "env:\n  - MYSQL_ROOT_PASSWORD={}"),
        ("a.yml", "password: >-\n  {}\nuser: shop"),
        ("a.yml", "- name: DB_PASSWORD\n  value: {}"),
        ("a.json", '{{"apiKey":"{}"}}'),
        ("a.json", '{{"/prod/db/password": "{}#a"}}'),
        ("a.properties", "spring.datasource.password={}"),
        ("a.xml", "<password>{}</password>"),
        ("web.config", '<add key="MailPassword" value="{}" />'),
        ("Dockerfile", "ENV DB_PASSWORD {}"),
        ("run.sh", "export API_TOKEN={}"),
        (".npmrc", "//registry.invalid/:_authToken={}"),
        ("a.md", "Log in with password: {}"),
    ],
)
def test_a_secret_is_neither_stored_nor_returned(make_sandbox, indexed, name, template):
    text = template.format(FAKE) + "\n"
    sandbox = make_sandbox({name: text})
    stored = indexed(sandbox)[name]
    assert FAKE not in stored and MASK in stored
    assert stored.count("\n") == text.count("\n")
    for file in (sandbox.root / ".kundun").rglob("*.sqlite*"):
        assert FAKE.lower().encode() not in file.read_bytes().lower()


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("code", "password = request.form['password']"),
        ("code", 'get "/login/forgot_password" => "login#forgot", :as => "reset_password"'),
        ("code", "post 'settings/:token' => 'admin/settings#enable_2fa'"),
        ("code", "token = next_token(stream2)"),
        ("code", "login(user, password=password)"),
        ("code", 'fields = ["password", "email"]'),
        ("code", 'if password == "": raise Error("Enter your password: it is needed")'),
        ("code", 'token_type = "bearer"; token = "("'),
        ("code", 'PASSWORD = "password"; url = "http://host:8080/@me"'),
        ("code", 'secret = f"{prefix}-1234567"'),
        ("code", 'label = {"password": "Your password is too short"}'),
        ("config", "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nid-token: write"),
        ("config", "password:\n  required: true\npassword_length: 12"),
        (
            "prose",
            "The password: choose one that is long. A risk-assessment-of-everything-in-2024.",
        ),
    ],
)
def test_code_about_secrets_is_left_alone(form, text):
    assert mask_secrets(text, form) == text


@pytest.mark.parametrize("separator", ["\n", "\\n", '\\n" +\n"'])
def test_a_private_key_is_masked_in_any_string(separator):
    lines = ["-----BEGIN RSA PRIVATE KEY-----", KEY_LINE, KEY_LINE, "-----END RSA PRIVATE KEY-----"]
    text = f'key = "{separator.join(lines)}"'
    assert mask_secrets(text, "code") == text.replace(KEY_LINE, MASK)


pieces = st.sampled_from(
    ["password", "token", "=", ": ", '"', "'", "\n", " ", FAKE, "é", "İ", "://a:", "@b", ">", "|"]
)


@given(st.lists(pieces, max_size=12).map("".join), st.sampled_from(["code", "config", "prose"]))
def test_masking_keeps_line_numbers(text, form):
    assert mask_secrets(text, form).count("\n") == text.count("\n")


SENSITIVE = [
    ".env",
    "api/.env.local",
    "tls/site.PEM",
    "id_rsa",
    "secrets/db.yaml",
    "credentials.json",
    ".aws/config",
    "db/dump.sql",
]
SOURCE = [
    "secrets/rotate.py",
    "secretary/desk.go",
    "credential_form.ts",
    "docs/secrets.md",
    "env.py",
    "db/schema.sql",
    "dump.py",
]


def test_sensitive_files_are_skipped_and_source_named_secret_is_not(make_sandbox, indexed):
    dump = {"shop.sql": "-- MySQL dump 10.13\nINSERT INTO users VALUES (1);\n"}
    sandbox = make_sandbox(dict.fromkeys(SENSITIVE + SOURCE, "x\n") | dump)
    assert set(indexed(sandbox)) == set(SOURCE)
    skipped = sandbox.call("skipped_files", reason="sensitive_file")["files"]
    assert {file["path"] for file in skipped} == {*SENSITIVE, *dump}
