"""What a question finds at all."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun_search.terms import term_list, terms_by_line

UNRELATED = {"src/walls.js": "// paint walls\n"}


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("function reserveBikeDock() {}", "bike"),
        ("function reserveBikeDock() {}", "reserveBikeDock"),
        ("function reserveBikeDock() {}", "reserve_bike_dock"),
        ("function reserveBikeDock() {}", "RESERVEBIKEDOCK"),
        ("class PDFTicketPrinter {}", "pdf printers"),
        ("const sha256sum = 1", "sha256"),
        ("// the loan is renewed", "when do we renew loans on a Sunday?"),
        ("// read the timezone", "time zone"),
        ("const cfg = load(db)", "database configuration"),
        ("// relatório de situação", "relatorio"),
        ("// relatorio", "RELATÓRIO"),
        ("// cafe\u0301 noir", "café"),
        ("// Straße", "strasse"),
        ("// Проверка ПАРОЛЯ", "пароля"),
        ("// उपयोगकर्ता सूची", "सूची"),
        ("// 发货之前用kafka通知仓库", "仓库"),
        ("// 发货之前用kafka通知仓库", "kafka"),
        ("// 发货之前用kafka通知仓库", "库"),
        ("// 起動時にデータベースへ接続する", "データベース"),
        ("// 배송을 취소한다", "배송"),
        ("// ตรวจสอบรหัสผ่าน", "รหัส"),
        ("// ｆｕｌｌ width", "full"),
        ("// a wombat", "omba"),
        ("if (a <=> b) {}", "<=>"),
        ("// written in C++", "C++"),
        ("// to be or not", "to be"),
        ("// near and not", 'NEAR("a" NOT *'),
        ("// ticket BUS-17", "BUS-17"),
    ],
)
def test_a_question_finds_text_and_shows_it(search, text, query):
    (result,) = search(query, {"src/x.js": f"\n{text}\n", **UNRELATED})

    assert (result["relativePath"], result["snippet"]) == ("src/x.js", f"2: {text}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ends_make_no_difference(search, encoding):
    (result,) = search("preço", {"a.txt": "one\r\nthe preço\r\n".encode(encoding)})

    assert result["snippet"] == "2: the preço"


@pytest.mark.parametrize(
    "query", ["ledger", "Ledger.txt", "books/ledger.txt", ".\\books\\ledger.txt"]
)
@pytest.mark.parametrize("content", ["", "nothing alike\n"])
def test_a_file_is_found_by_its_name_alone(paths, query, content):
    assert paths(query, {"books/ledger.txt": content, **UNRELATED}) == ["books/ledger.txt"]


def test_an_answer_follows_edits(sandbox, paths):
    assert paths("heron", {"a.py": "heron = 1\n"}) == ["a.py"]
    assert paths("heron", {"a.py": "egret = 1\n", "b.py": "heron = 2\n"}) == ["b.py"]
    (sandbox.root / "b.py").unlink()
    assert paths("heron") == []


PUNCTUATED = st.text("ab_A1 \n\"'`*^:()[]{}-+.,/\\|$?<>=é库\0") | st.text(max_size=40)


@given(query=PUNCTUATED, mode=st.sampled_from([{}, {"exact": True}, {"explain": True}]))
def test_no_query_raises_or_fails_a_provider(sandbox, query, mode):
    if not (sandbox.root / "ab.py").exists():
        sandbox.write("ab.py", "def ab_A1(b):\n    return b.ab('é库')\n")

    reply = sandbox.call("search_code", query=query, **mode)

    assert reply["count"] == len(reply["results"])
    assert "left out" not in str(reply.get("notes"))


STEMS = st.sampled_from(["app", "possi", "rel", "hop", "get_", "URL", "sha2", "é", " ", "a"])
ENDINGS = st.sampled_from(["ly", "bility", "ational", "ing", "ies", "ivity", "ency", "ed", "e", ""])


@given(st.lists(st.tuples(STEMS, ENDINGS).map("".join)).map("".join))
def test_a_line_is_found_by_each_of_its_terms(line):
    for term in term_list(line):
        assert terms_by_line([(1, line), (2, "")], {term}) == {1: {term}}
