import pytest
from reporting.made_runs import broken, crowded_run, hostile_run, result, run_of

import textspar
from textspar.reporting import Report, listing

SHOWN = ".results > li:visible"
MIXED = run_of(
    broken(0, "😀👩‍🔬 a fine film"),
    broken(0, "😀👩‍🔬 a fine film", {"film": "fіl\u200bm"}, attack="typo"),
    broken(1, "a dull cast", {"dull": "muted"}, label="bad", prediction="good"),
    result(1, "held", "a dull cast", label="bad", attack="typo"),
    *(result(2, "no_candidates", "?!", attack=a, reason="the text has no words") for a in ("swap", "typo")),
    warnings=["Mind the gap."],
)


def shown(page):
    return page.locator(SHOWN).evaluate_all("all => all.map(li => `${li.dataset.row} ${li.dataset.attack}`)")


def cells(page, table):
    rows = page.get_by_role("region", name=table, exact=True).locator("tbody tr")
    return [" ".join(row.split()) for row in rows.all_inner_texts()]


def test_a_real_audit_shows_its_figures(open_page):
    def predict(texts):
        return [{"good": 0.9, "bad": 0.1} if "superb" in t else {"good": 0.2, "bad": 0.8} for t in texts]

    rows = [("a superb film", "good"), ("a dull film", "bad"), ("a fine film", "good"), ("?!", "bad")]
    data = [{"text": text, "label": label} for text, label in rows]
    page = open_page(Report([textspar.audit(predict, data, attack="deepwordbug", progress=False)]).html)
    assert page.inner_text("h1") == "Edited texts fooled the model on 1 of the 3 rows it got right."
    assert page.locator(".tile .figure").all_inner_texts() == ["75.0%", "25.0%", "1"]
    assert "could not test 1 row" in page.inner_text(".warnings")
    assert cells(page, "Results by class")[0] == "good 2 50.0% 9.5% to 90.5% 0.0% 0.0% to 65.8% 1 0 bad ×1"
    assert cells(page, "Words most often exploited")[0].startswith("superb 1 ")
    assert page.locator(".plot polyline").count() == 1


def test_search_finds_old_text_new_text_rows_and_disguises(open_page):
    page = open_page(Report([MIXED]).html)
    for query, expected in {
        "A DULL  cast": ["1 swap", "1 typo"],
        "a muted cast": ["1 swap"],
        "dullmuted": [],
        "row 2": ["2 swap", "2 typo"],
        "zero width": ["0 typo"],
        ".*": [],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert shown(page) == expected, query
    assert page.get_by_role("status").inner_text() == "Nothing matches."


def test_filters_combine(open_page):
    page = open_page(Report([MIXED]).html)
    page.select_option("[name=status]", label="Broken")
    assert sorted(shown(page)) == ["0 swap", "0 typo", "1 swap"]
    page.select_option("[name=attack]", "swap")
    page.select_option("[name=label]", "bad")
    assert shown(page) == ["1 swap"]
    page.select_option("[name=attack]", label="All")
    page.select_option("[name=status]", label="All")
    assert shown(page) == ["1 swap", "1 typo"]


def test_edits_land_after_emoji_and_disguises_are_named(open_page):
    page = open_page(Report([MIXED]).html)
    swap, typo = (page.locator(f"li[data-row='0'][data-attack={attack}]") for attack in ("swap", "typo"))
    assert swap.locator("p").inner_html() == "😀👩‍🔬 a <del>fine</del><ins>nice</ins> film"
    assert typo.locator("ins").inner_text() == "fіlU+200Bm"
    assert "U+0456 cyrillic small letter byelorussian-ukrainian i" in typo.inner_text()


@pytest.mark.parametrize(
    "hostile",
    ["<script>alert(1)</script>", "</script></title><!--", "\"'><img src=x onerror=alert(1)>", "{{ 7*7 }} &amp;"],
)
def test_users_text_stays_text_everywhere(hostile, open_page):
    def elements(string):
        page = open_page(Report([hostile_run(string)] * 2, [string, string + "2"]).html)
        return page, page.evaluate("[...document.querySelectorAll('*')].map(e => e.tagName)")

    page, tags = elements(hostile)
    assert tags == elements("harmless")[1]
    assert hostile in page.title()
    assert page.locator(".results ins").first.inner_text() == hostile
    page.select_option("[name=attack]", hostile)
    page.select_option("[name=label]", hostile)
    page.select_option("[name=run]", label=hostile + "2")
    assert len(shown(page)) == 2


def test_the_policy_lets_no_other_script_run(browser):
    page = browser.new_page()
    page.set_content(Report([MIXED]).html.replace("<footer>", "<script>window.ran = 1</script><footer>"))
    assert page.evaluate("window.ran") is None
    assert page.get_by_role("searchbox").is_visible()
    page.close()


def test_paging_reaches_every_result_once(open_page):
    page = open_page(Report([crowded_run(25)]).html)
    seen = shown(page)
    assert page.get_by_role("button", name="Previous").is_disabled()
    while (forward := page.get_by_role("button", name="Next")).is_enabled():
        forward.click()
        seen += shown(page)
    assert sorted(seen) == sorted(f"{row} {attack}" for row in range(25) for attack in ("swap", "typo"))
    assert page.get_by_role("status").inner_text() == "41 to 50 of 50"


def test_a_long_text_is_folded_but_searchable(open_page):
    page = open_page(Report([run_of(broken(0, "word " * 2500 + "fine " + "word " * 2500 + "needle"))]).html)
    page.get_by_role("searchbox").fill("needle")
    assert len(page.inner_text(f"{SHOWN} p")) < 400
    page.get_by_role("button", name="Show the whole text").click()
    assert page.inner_text(f"{SHOWN} p").endswith("word needle")


def test_a_large_run_is_capped_with_something_left_for_every_filter(monkeypatch):
    monkeypatch.setattr(listing, "MOST_RESULTS", 400)
    run = crowded_run(2000)
    entries = listing.list_results([run]).entries
    kinds = {(r.attack, r.status, r.label) for r in run.results}
    assert {(e.result.attack, e.result.status, e.result.label) for e in entries} == kinds
    assert "lists 400 of the 4,000 results" in Report([run]).html


def test_long_texts_give_way_to_excerpts_before_any_is_left_out():
    text = "word " * 2500 + "fine " + "word " * 2500
    html = Report([run_of(*(result(row, "held", text) for row in range(400)))]).html
    assert len(html) < 2_500_000
    assert html.count("data-row=") == 400
    assert "only as excerpts" in html


def test_a_comparison_puts_the_runs_side_by_side(open_page):
    after = run_of(result(0, "held"), broken(1), broken(2), result(3, "held"))
    page = open_page(Report([MIXED, after], ["before", "after"]).html)
    assert page.inner_text("h1") == "Robust accuracy goes from 0.0% for before to 50.0% for after."
    assert "before: Mind the gap." in page.inner_text(".warnings")
    assert cells(page, "Robust accuracy by attack") == [
        "swap 0.0% 0.0% to 56.1% 50.0% 15.0% to 85.0%",
        "typo 33.3% 6.1% to 79.2% not run",
    ]
    assert page.locator(".plot polyline").count() == 3


def test_a_few_classes_get_a_table_of_which_turns_into_which(open_page):
    turns = [("a", "b"), ("a", "b"), ("a", "c"), ("b", "a")]
    run = run_of(*(broken(row, label=old, prediction=new) for row, (old, new) in enumerate(turns)))
    assert cells(open_page(Report([run]).html), "Which class turns into which") == ["a 2 1", "b 1 0"]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (run_of(result(0, "held")), "No attack fooled the model"),
        (run_of(result(0, "error", "", None, confidence=None, reason="no label")), "Not tested: no label"),
        (run_of(broken(0), labelled=False), "the model's own predictions stand in"),
        (run_of(broken(0, prediction="good")), "itself, less sure"),
        (run_of(broken(0, {"premise": "A man sings.", "hypothesis": "It is fine."})), "hypothesis"),
        (run_of(broken(0, "fine " + "x" * 500, label="y" * 90), model="m" * 200), "m" * 200),
        (crowded_run(200), "The rest of the 50 classes"),
    ],
)
def test_unusual_runs_are_explained_and_fit_a_phone(run, expected, open_page):
    page = open_page(Report([run]).html, viewport={"width": 360, "height": 700})
    text = page.inner_text("main")
    assert expected in text
    assert "None" not in text
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_first_examples_show_without_javascript(open_page):
    page = open_page(Report([MIXED]).html, java_script_enabled=False)
    assert page.locator(SHOWN).count() == 6
    assert not page.locator(".filters").is_visible()


def test_dark_mode_is_for_screens_and_not_for_paper(open_page):
    page = open_page(Report([MIXED]).html, color_scheme="dark")
    red = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))"
    assert page.evaluate(red) < 50
    page.emulate_media(media="print")
    assert page.evaluate(red) == 255


def test_a_notebook_gets_a_working_page_in_a_sandbox(open_page):
    page = open_page('<meta charset="utf-8">' + Report([MIXED])._repr_html_())
    assert page.get_attribute("iframe", "sandbox") == "allow-scripts"
    frame = page.frames[1]
    frame.get_by_role("link", name="Examples").click()
    frame.get_by_role("searchbox").fill("muted")
    assert (frame.url, shown(frame)) == ("about:srcdoc", ["1 swap"])
