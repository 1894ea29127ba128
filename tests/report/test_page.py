"""The page, as headless Chromium shows it."""

import json

import pytest

from tcsexam_fast import Flag, exam, report
from tests.report.browser import open_browser
from tests.report.stored import record, write_exam, write_grade, write_indexes

MARKUP = "\"'><img id=planted src=planted.png><script>document.title='ran'<{{7*7}}"
CLOSERS = "</pre></svg></style></title><b id=planted>"
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module")
def browser(need_program, tmp_path_factory):
    with open_browser(need_program("chromium"), tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    root = tmp_path_factory.mktemp("page")
    scores = {
        "weak": {"theorem": [0], "solver": [0.5], "construction": [0.5], "open": [0]},
        "strong": {"theorem": [1 + 1e-9], "solver": [0.5], "construction": [1.5], "open": [0]},
    }
    records = [
        record("a", 1.2, wall_s=9.9),
        record("b", 0.9, peak_mb=500),
        record("c", 0, "crash", reason="exit code 3", stderr="last words"),
        record("d"),
    ]
    flags = (Flag("near_limit", "a", "9.900 s of 10.000 s"),)
    runs = [
        write_exam(root / "one", "lite", scores),
        write_indexes(root / "two", "full", {"weak": 2, "strong": 1, "long" * 40: 0}),
        write_grade(root / "three", records, flags=flags, unofficial=("there is no sandbox",)),
    ]
    return report(runs, out=root / "report.html").page


def test_every_part_shows_its_figures_and_nothing_is_requested(browser, page):
    browser.open(page)
    assert (browser.requests(), browser.complaints()) == ([page.as_uri()], [])
    assert browser.each("#board-1 tbody .name") == ["strong", "weak"]
    assert browser.each("#board-1 tbody .score") == ["90.00", "30.00"]
    share = "e.getBoundingClientRect().width / e.parentNode.getBoundingClientRect().width"
    bars = browser.each("#board-1 .spread i", share)
    assert bars == pytest.approx([0.3, 0.15, 0.45, 0, 0, 0.15, 0.15, 0], abs=0.01)
    assert browser.each("#board-1 .heat-map .construction td") == ["1.50", "0.50"]
    assert browser.each("#board-1 .heat-map .above") == ["1.50"]
    assert browser.each(".figures strong") == ["0 of 1", "-1.00"]

    strokes = browser.each(
        "#board-3 .chart path", "[e.classList[0], e.getBBox().y, e.getBBox().height]"
    )
    assert strokes == [["better", -50, 50], ["worse", 0, 25], ["failed", 0, 50], ["equal", -3, 6]]
    assert browser.each("#board-3 .use") == ["9.90 of 10 s", "500 of 1000 MB"]
    assert browser.each("#board-3 .instances td:last-child") == ["800", "1100", "crash", "1000"]
    assert browser.each(".failures li p, .failures pre") == ["c exit code 3", "last words"]
    assert browser.each(".flags li p") == ["a 9.900 s of 10.000 s"]
    assert browser.each("#board-3 .unofficial li") == ["there is no sandbox"]
    assert browser.each("#runs dd").count("none; memory limit: sampled") == 3
    for address in browser.each("footer a", "e.getAttribute('href')"):
        assert (page.parent / address).is_file()


def test_it_fits_any_width_and_follows_the_colour_scheme(browser, page):
    backgrounds = set()
    for width, scheme in ((360, "dark"), (980, "light")):
        browser.open(page, width, scheme)
        assert browser.evaluate(OVERFLOW) == 0
        backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_text_stays_text(browser, tmp_path):
    text = MARKUP + CLOSERS + "\u202e\x1b"
    options = {
        "records": [record(text, 0, "crash", reason=text, stderr=text)],
        "flags": (Flag("near_limit", text, text),),
        "warnings": (text,),
        "unofficial": (text,),
    }
    scores = {name: {"solver": [0, 1], f"open-{text}": [0, 0]} for name in (text, "other")}
    runs = [
        write_exam(tmp_path / MARKUP, text, scores, **options),
        write_exam(tmp_path / "second", "second", scores),
        write_grade(tmp_path / "third", [record("a", 0, "build_failed")], text, build_log=text),
    ]
    page = report(runs, out=tmp_path / f"{MARKUP}.html").page
    browser.open(page)
    assert (len(browser.requests()), browser.complaints()) == (1, [])
    assert browser.each("#planted, script, img") == []
    shown = MARKUP + CLOSERS + "\\u202e\\x1b"
    assert set(browser.each(".failures pre")) == {shown}
    assert shown in browser.each(".name")
    assert shown in browser.each(".slopes span", "e.title")
    assert browser.evaluate("document.title").startswith(f"TCSExam report: Suite {shown}")


def test_the_best_witness_of_each_model_is_drawn(browser, toy, shared_data):
    def network(name):
        return (shared_data / f"construction/sorting-network/Sort_16_{name}.json").read_text()

    tasks = [
        {"id": task, "track": "construction"}
        for task in ("sorting-network-size", "capset-d7", "ramsey-r46")
    ]
    toy.write("models/good/sorting-network-size/1/a-longer.json", network("61_9"))
    toy.write("models/good/sorting-network-size/1/b-best.json", network("60_10"))
    graphs = (shared_data / "construction/ramsey/r46_35some.g6").read_text()
    toy.write("models/good/ramsey-r46/1/many.g6", f"Dhc\n{graphs}")
    toy.write("models/good/capset-d7/1/point.txt", "0 0 0 0 0 0 0")
    toy.write("models/wrong/sorting-network-size/1/short.txt", "0 1")
    suite = toy.write("suite.json", json.dumps({"suite": "own", "tasks": tasks}))
    run = exam(toy.root / "models", suite=suite).run
    page = report(run, out=toy.root / "report.html").page
    browser.open(page)
    assert (browser.requests(), browser.complaints()) == ([page.as_uri()], [])
    assert browser.each("figure img", "e.naturalWidth > 0") == [True, True]
    assert browser.each("figcaption") == [
        "good / ramsey-r46 / 1 value 35, reward 1.000",
        "good / sorting-network-size / 1 value 60, reward 1.000",
    ]
    assert "no drawing: good / capset-d7 / 1" in browser.each(".pictures .hint")[0]

    (stored,) = run.glob("answers/*/b-best.json")
    stored.write_text(network("61_9"))
    assert "does not give the stored value" in report(run, out=page).page.read_text()
    stored.unlink()
    assert "no longer holds the witness" in report(run, out=page).page.read_text()
