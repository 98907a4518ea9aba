"""The HTML report, as a parser and a browser see it."""

import pytest
from helpers.browser import Page, browse

from wekaseco import WekasecoWarning, compare, write_report

ARFF = "@relation r\n@attribute <script> {u,v}\n@attribute class {=1+1,no}\n@data\n"
ROWS = "u,=1+1\n" * 8 + "v,no\n" * 12
LEARNERS = {r"$\x$ <b>": "seco", "_wra": "seco -H wra"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name in ("$x$", "plain"):
        (folder / f"{name}.arff").write_text(ARFF + ROWS)
    with pytest.warns(WekasecoWarning, match="absent"):
        comparison = compare([folder, folder / "absent.arff"], LEARNERS, folds=2, resume=False)
    write_report(comparison, folder / "report.html", "wekaseco compare '<i>'")
    return (folder / "report.html").read_text(encoding="utf-8")


def test_users_words_stay_text(report):
    page = Page(report)
    assert not {"script", "b", "i"} & set(page.tags)
    for words in ("<script>", "=1+1", "$x$", *LEARNERS, "compare '<i>'", "100.00% correct", "absent.arff"):
        assert words in page.text
    assert "Weka 3." in page.text
    assert all(address.startswith(("data:", "#")) for address in page.addresses)


def test_one_set_gets_a_reason_in_place_of_the_diagram(tmp_path):
    (tmp_path / "one.arff").write_text(ARFF + ROWS)
    write_report(compare(tmp_path / "one.arff", LEARNERS, folds=2, resume=False), tmp_path / "one.html")
    page = Page((tmp_path / "one.html").read_text(encoding="utf-8"))
    assert "Not drawn: a critical-difference diagram needs" in page.text
    assert page.tags.count("img") == 2


def test_browser_makes_no_request_and_logs_nothing(report, tmp_path):
    page, requests, console = browse(report, tmp_path)
    assert (requests, console) == (["/"], [])
    assert page.tags.count("img") == 4
    assert "<script>" in page.text


def test_browser_check_sees_a_request_and_a_blocked_one(tmp_path):
    policy = """<meta http-equiv="Content-Security-Policy" content="script-src 'none'">"""
    _, requests, console = browse(f'{policy}<img src="gone.png"><script src="a.js"></script>', tmp_path)
    assert "/gone.png" in requests
    assert any("a.js" in line for line in console)
