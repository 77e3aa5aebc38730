"""The HTML report, in a real browser."""

import shutil

import pytest

import textnorm

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

MARKUP = "</script><img src=x onerror=document.title='broken'> $data &amp;"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [
        ("<b>", MARKUP, "x", MARKUP),
        ("RTL", "سلام 2", "AM سلام دو", "AM سلام سه"),
        ("INDIC", "क्षि 2", "क्षि दो", "क्षी दो"),
    ]
    rows += [("MANY", f"n {number}", "right", "wrong" if number % 4 == 0 else "right") for number in range(100_000)]
    (folder / "gold.tsv").write_text("".join("\t".join(row[:3]) + "\n" for row in rows), encoding="utf-8")
    textnorm.evaluate(folder / "gold.tsv", [row[3] for row in rows]).write_report(folder / "report.html")
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
    ):
        page = browser.new_page()
        page.requests, page.errors = [], []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(error))
        page.goto((folder / "report.html").as_uri())
        yield page


def choose(page, show="errors", kind="", search=""):
    page.select_option("[name=show]", show)
    page.select_option("[name=class]", kind)
    page.fill("[name=search]", search)
    return page.inner_text("#count")


def test_it_stands_alone_and_text_stays_text(page):
    assert choose(page, kind="<b>") == "1 to 1 of 1"
    assert page.locator("#items td").nth(2).inner_text() == MARKUP
    assert (page.locator("img, b").count(), page.title(), len(page.requests), page.errors) == (
        0,
        "textnorm evaluation",
        1,
        [],
    )


def test_filters_and_pages(page):
    assert choose(page, "all") == "1 to 100 of 100,003"
    assert choose(page, kind="MANY") == "1 to 100 of 25,000"
    page.click("#next")
    assert page.locator("#items td").nth(2).inner_text() == "n 400"
    assert choose(page, "correct", search="N 9999") == "1 to 9 of 9"


def test_differences_keep_words_whole_and_in_their_direction(page):
    choose(page, kind="INDIC")
    assert page.locator("#items ins, #items del").all_inner_texts() == ["क्षि", "क्षी"]
    choose(page, kind="RTL")
    assert page.locator("#items td").nth(3).evaluate("cell => getComputedStyle(cell).direction") == "rtl"


def test_the_chart_is_drawn_to_scale(page):
    track, bar = (page.locator(f"#chart .{name}").first.bounding_box()["width"] for name in ("track", "bar"))
    assert bar / track == pytest.approx(0.75, abs=0.01)
