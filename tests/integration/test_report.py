"""Browser tests of the report: its sliders match SQL, and it makes no network requests."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from support import simulated
from support.command import build, run_command

SPECIAL_CHARACTERS = '</script><img src=x onerror=alert(1)> "it\'s" {{ 7*7 }}'
RESULT_COLUMNS = ["cutoff", "tp", "fp", "fn", "tn", "total_cost"]


@pytest.fixture(scope="module")
def database(module_directory):
    _, events = simulated.create_business()
    events["event_type"] = events.event_type.replace("order", SPECIAL_CHARACTERS)
    events["customer_id"] = "secret-" + events.customer_id
    costs = pd.DataFrame(
        {
            "scenario": [SPECIAL_CHARACTERS, "cells"],
            "customer_value": [200, None],
            "contact_cost": [5, None],
            "save_rate": [0.3, None],
            "incentive_cost": [10, None],
            "cost_fn": [None, 50],
            "cost_fp": [None, 8],
            "cost_tp": [None, 3],
        }
    )
    rng = np.random.default_rng(0)
    trial_rows = pd.DataFrame(
        {"arm": [SPECIAL_CHARACTERS, "holdout"] * 400, "probability": rng.random(800)}
    )
    trial_rows["is_churned"] = rng.random(800) < trial_rows.probability
    database = build(
        module_directory,
        events=events,
        costs=costs,
        campaigns=trial_rows.assign(campaign=SPECIAL_CHARACTERS),
        label_days=45,
        algorithm="logistic",
        analyses="backtest,importance,uplift",
    )
    assert (
        run_command(
            "report",
            database.path,
            "--scenario",
            SPECIAL_CHARACTERS,
            "--out",
            module_directory / "report.html",
        )[0]
        == 0
    )
    return database


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("There is no chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, database, module_directory):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    url, unexpected_events = (module_directory / "report.html").as_uri(), []
    page.on("console", lambda message: unexpected_events.append(message.text))
    page.on("pageerror", unexpected_events.append)
    page.on("dialog", unexpected_events.append)
    page.on("request", lambda request: request.url == url or unexpected_events.append(request.url))
    page.goto(url)
    page.wait_for_selector("#cost_chart svg")
    yield page
    page.close()
    assert unexpected_events == []


def get_displayed_values(page, policy):
    cells = [page.get_attribute(f"#{policy}_{name}_cell", "data-value") for name in RESULT_COLUMNS]
    return tuple(map(json.loads, cells))


def set_slider(page, name, value):
    script = """(slider, value) => {
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
    }"""
    page.eval_on_selector(f"#{name}", script, value)


def assert_matches_sql(page, database, *cost_matrix):
    for policy in ["steady", "cheapest"]:
        query = (
            f"select {', '.join(RESULT_COLUMNS)} from churnline_best_cutoff(?, ?, ?, policy := ?)"
        )
        [expected] = database.fetch_rows(f"{query} where is_reporting_split", *cost_matrix, policy)
        assert get_displayed_values(page, policy) == pytest.approx(expected)


def test_cost_parameter_sliders_match_the_sql_macro(page, database):
    rng, cutoffs = np.random.default_rng(0), set()
    for _ in range(15):
        value, contact_cost, save_rate = (
            int(rng.integers(20, 800)),
            int(rng.integers(1, 60)),
            int(rng.integers(101)) / 100,
        )
        for name, slider_value in {
            "customer_value": value,
            "contact_cost": contact_cost,
            "save_rate": save_rate,
        }.items():
            set_slider(page, name, slider_value)
        assert_matches_sql(
            page,
            database,
            value,
            contact_cost + 10,
            contact_cost + save_rate * 10 + (1 - save_rate) * value,
        )
        cutoffs.add(get_displayed_values(page, "steady")[0])
    assert len(cutoffs) > 5


def test_cost_ratio_slider_matches_the_sql_macro(page, database):
    page.select_option("#scenario", "cells")
    for ratio in [0.5, 1, 3, 7.5, 30]:
        set_slider(page, "cost_ratio", ratio)
        assert_matches_sql(page, database, 3 + 8 * ratio, 8, 3)


def test_cutoff_slider_costs_match_the_displayed_cutoff(page, database):
    page.select_option("#scenario", "cells")
    for index in [1, 20, 60]:
        set_slider(page, "cutoff", index)
        query = (
            f"select {', '.join(RESULT_COLUMNS[1:])} from churnline_cost_at(?, 50, 8, cost_tp := 3)"
        )
        [expected] = database.fetch_rows(
            f"{query} where is_reporting_split", page.input_value("#cutoff_number")
        )
        assert get_displayed_values(page, "own")[1:] == pytest.approx(expected)


def test_invalid_cost_parameters_hide_the_results(page):
    page.fill("#save_rate_number", "3")
    assert page.is_visible("#problem")
    assert not page.is_visible("#prices")


def test_every_chart_renders_and_names_are_escaped(page):
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert len(sections) == 15
    page.wait_for_function(
        "[...document.querySelectorAll('figure')].every(f => f.querySelector('svg'))"
    )
    for selector in ["header", "#campaigns", "#sensitivity"]:
        assert SPECIAL_CHARACTERS in page.inner_text(selector)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_report_is_under_3_mb_and_has_no_customer_ids(database, module_directory):
    report = (module_directory / "report.html").read_bytes()
    assert len(report) < 3_000_000
    assert b"secret-" not in report


PLAN_COSTS = """\
scenario,plan,plan_budget,customer_value,contact_cost,save_rate,budget,max_flagged,min_recall
email,spring,{},45000000,200000,0.1,,,
call,spring,,45000000,2500000,0.4,150000000,400,
frozen,,,200,10,0.4,0,,
thorough,,,61.5,10,0.3,,,0.8
tiny,,,0.0002,0.00001,0.3,,,
"""


@pytest.fixture(scope="module")
def plan_database(module_directory):
    rows = simulated.create_scores(3000).astype({"is_churned": float})
    rows.loc[:999, "is_churned"] = None
    rows["split"] = np.where(rows.index % 2, "test", "validation")
    return build(
        module_directory,
        out="plan.duckdb",
        scores=rows,
        costs=PLAN_COSTS.format(250_000_000),
        cost_ratios=5,
    )


@pytest.fixture
def report_opener(browser, plan_database, tmp_path):
    page, errors = browser.new_page(viewport={"width": 360, "height": 800}), []
    page.on("pageerror", errors.append)

    def open_report(*flags, database=plan_database):
        assert (
            run_command("report", database.path, *flags, "--out", tmp_path / "report.html")[0] == 0
        )
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_function("!document.querySelector(':is(figure, #cost_chart):not(:has(svg))')")
        return page

    yield open_report
    page.close()
    assert errors == []


def test_header_summarizes_the_current_plan(report_opener, plan_database):
    page = report_opener()
    forecast = plan_database.fetch_frame("from churnline__forecast where scenario = 'spring'").iloc[
        0
    ]
    assert page.inner_text("h1") == f"Contact {forecast.contacts:,} of today's 1,000 customers."
    for name in ["spend", "expected_saving", "expected_saving_low", "expected_saving_high"]:
        assert f"{forecast[name]:,.0f}" in page.inner_text("header .lead")
    assert page.locator("#offers tbody th").all_inner_texts() == ["email", "call"]
    assert not re.search(r"churnline_|miss_\d", page.inner_text("main"))
    tables = page.locator("table.lists").all_inner_texts()
    assert (
        ["in money" in table for table in tables]
        == ["one miss" not in table for table in tables]
        == [True, False]
    )
    assert "University of Washington" in page.text_content("#licences")


def test_default_costs_are_not_displayed_as_currency(report_opener, tmp_path):
    page = report_opener(database=build(tmp_path, scores=simulated.create_scores()))
    assert "defaults were used" in page.inner_text("header")
    assert page.inner_text("#unit") == "Costs in false alarms"


def test_zero_budget_headline_reports_the_limit(report_opener):
    assert "leave no room" in report_opener("--scenario=frozen").inner_text("h1")


def test_interactive_cutoffs_apply_the_same_limits_as_sql(report_opener, plan_database, tmp_path):
    page = report_opener()
    query = f"select {', '.join(RESULT_COLUMNS)} from churnline__policies where split = 'test'"
    query += " and scenario = ? and policy = ?"
    for scenario in ["call", "frozen", "thorough", "email", "miss_5x"]:
        page.select_option("#scenario", scenario)
        for policy in ["steady", "cheapest"]:
            assert [get_displayed_values(page, policy)] == [
                pytest.approx(row) for row in plan_database.fetch_rows(query, scenario, policy)
            ]
    page.select_option("#scenario", "call")
    set_slider(page, "budget", 250_000_000)
    higher_budget_build = build(
        tmp_path,
        scores=plan_database.path.with_name("scores.csv"),
        costs=PLAN_COSTS.format("").replace("150000000", "250000000"),
    )
    assert get_displayed_values(page, "steady") == pytest.approx(
        higher_budget_build.fetch_rows(query, "call", "steady")[0]
    )


def test_results_are_stable_across_cost_forms_and_back_navigation(report_opener):
    page = report_opener()
    for scenario, input_text in [("miss_5x", None), ("thorough", "333")]:
        page.select_option("#scenario", scenario)
        if input_text:
            page.fill("#customer_value_number", input_text)
        before = get_displayed_values(page, "steady")
        for form in ["levers", "ratio", "levers"]:
            page.select_option("#form", form)
            assert get_displayed_values(page, "steady") == before
    assert page.input_value("#customer_value_number") == "333"
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#cost_chart svg")
    after = get_displayed_values(page, "steady")
    page.dispatch_event("#studio form", "input")
    assert get_displayed_values(page, "steady") == after
    assert (
        page.input_value("#customer_value_number")
        == {"thorough": "333", "email": "45000000"}[page.input_value("#scenario")]
    )


FIND_CLIPPED_SCRIPT = """() => [
    ...[...document.querySelectorAll("input, .scrolls:not(#assumptions *)")]
        .filter((one) => one.scrollWidth > one.clientWidth + 1),
    ...[...document.querySelectorAll("svg text")].filter((text) => {
        const [own, chart] = [text, text.closest("svg")].map((one) => one.getBoundingClientRect());
        return text.textContent.includes("…") || text.getAttribute("opacity") !== "0"
            && (own.left < chart.left - 1 || own.right > chart.right + 1);
    }),
].map((one) => one.id || one.textContent)"""


def test_no_content_is_clipped_at_mobile_width(report_opener, database):
    assert report_opener().evaluate(FIND_CLIPPED_SCRIPT) == []
    page = report_opener(database=database)
    assert [text for text in page.evaluate(FIND_CLIPPED_SCRIPT) if "script" not in text] == []
    assert re.search("Days since the last|Active days|This silence", page.inner_text("#drivers"))


def test_every_chart_has_tooltips_and_sensitivity_marks_assumed_values(report_opener, database):
    page = report_opener(database=database)
    for figure in page.locator("figure").all():
        figure.locator(".mark-symbol.role-mark path, .mark-rect.role-mark path").first.hover(
            force=True
        )
        page.wait_for_selector("#vg-tooltip-element.visible")
        page.mouse.move(0, 0)
        page.wait_for_selector("#vg-tooltip-element.visible", state="detached")
    assert report_opener().inner_text("#sensitivity").count("Assumed") == 3


def test_empty_input_is_reported_unless_optional(report_opener):
    page = report_opener()
    page.fill("#incentive_cost_number", "")
    assert page.is_visible("#prices")
    page.fill("#contact_cost_number", "")
    assert page.inner_text("#problem").startswith("“Cost of a contact” is blank")
    assert not page.is_visible("#cost_chart")


def test_number_inputs_and_sliders_stay_synchronized(report_opener, plan_database):
    page = report_opener("--scenario=thorough")
    assert get_displayed_values(page, "own") == get_displayed_values(page, "steady")
    page.fill("#cutoff_number", "0.4")
    query = "select tp, fp from churnline_cost_at(0.4, 5, 1) where split = 'test'"
    assert [get_displayed_values(page, "own")[1:3]] == plan_database.fetch_rows(query)
    page.press("#save_rate", "ArrowRight")
    assert page.input_value("#save_rate_number") == "0.31"
    page.fill("#customer_value_number", "9000")
    assert page.input_value("#customer_value") == "9000"
    page.select_option("#scenario", "tiny")
    assert 0 < float(page.inner_text("#steady_vs_nobody_cell")) < 0.01
    assert page.input_value("#cost_ratio_number") == "5"


def test_legend_omits_lines_that_are_not_drawn(report_opener, tmp_path):
    scaled_scores = simulated.create_scores().assign(score=lambda rows: 100 * rows.score)
    assert "Current" not in report_opener(
        database=build(tmp_path, scores=scaled_scores)
    ).inner_text("#cost_chart")
