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
def browser():
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
    ):
        yield browser


def opened(browser, path):
    page = browser.new_page()
    page.requests, page.errors = [], []
    page.on("request", lambda request: page.requests.append(request.url))
    page.on("pageerror", lambda error: page.errors.append(error))
    page.goto(path.as_uri())
    return page


@pytest.fixture
def report_of(browser, tmp_path):
    def report_of(name, corpus, outputs):
        (tmp_path / name).write_text(corpus, encoding="utf-8")
        textnorm.evaluate(tmp_path / name, outputs).write_report(tmp_path / "report.html")
        return opened(browser, tmp_path / "report.html")

    return report_of


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [
        ("<b>", MARKUP, "x", MARKUP),
        ("RTL", "سلام 2", "AM سلام دو", "AM سلام سه"),
        ("INDIC", "क्षि 2", "क्षि दो", "क्षी दो"),
    ]
    rows += [("MANY", f"n {number}", "right", "wrong" if number % 4 == 0 else "right") for number in range(100_000)]
    (folder / "gold.tsv").write_text("".join("\t".join(row[:3]) + "\n" for row in rows), encoding="utf-8")
    textnorm.evaluate(folder / "gold.tsv", [row[3] for row in rows]).write_report(folder / "report.html")
    return opened(browser, folder / "report.html")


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


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def test_a_token_is_shown_in_its_sentence(report_of):
    corpus = "😀\t😀\nu\tu\n<b>\t<b>\nu\tyou\n\nu\tyou\nok\tok\n"
    page = report_of("a.norm", corpus, ["😀", "u", "<b>", "u", "u", "ok"])
    assert texts(page, "#items th") == ["line", "input", "expected", "output", "sentence"]
    assert texts(page, "#items .sentence") == ["😀 u <b> u", "u ok"]
    assert page.locator("#commonest .sentence").inner_html() == "😀 u &lt;b&gt; <mark>u</mark>"


def test_a_very_long_sentence_is_cut(report_of):
    page = report_of("a.norm", "a\ta\n" * 100 + "u\tyou\n" + "b\tb\n" * 100, [*"a" * 100, "u", *"b" * 100])
    assert texts(page, "#items .sentence") == [f"… {'a ' * 40}u{' b' * 40} …"]


def test_a_mention_is_shown_in_its_sentence(report_of):
    corpus = "1|t|On flu\n1|a|It spreads. Bird flu, too. So it goes.\n1\t24\t27\tflu\tDisease\tD1\n"
    page = report_of("a.txt", corpus, ["D2"])
    assert page.locator("#items .sentence").inner_html() == "Bird <mark>flu</mark>, too."


def test_what_is_empty_is_hidden(report_of):
    page = report_of("a.tsv", "a 1\ta one\nb 2\tb two\n", ["a one", ""])
    assert texts(page, "#items th") == ["line", "input", "expected", "output"]
    assert texts(page, "h2:visible") == ["Scores", "Items"]
    assert (page.locator("[name=class]").is_visible(), page.errors) == (False, [])


def test_the_report_of_wer(browser, run, tmp_path):
    (tmp_path / "ref").write_text("<i>_1 The cat sat.\nutt_2 Fine.\n")
    run("wer", "ref", "-", "--report", "report.html", stdin="utt_2 fine\n<i>_1 the bat sat\n")
    page = opened(browser, tmp_path / "report.html")
    assert texts(page, "#items th") == ["line", "id", "expected", "output"]
    assert texts(page, "#items td") == ["1", "<i>_1", "the cat sat", "the bat sat"]
    assert (texts(page, "#items ins, #items del"), page.errors) == (["cat", "bat"], [])
