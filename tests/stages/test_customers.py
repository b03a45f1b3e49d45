"""Fitting and splitting, from one labelled row per customer."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn.linear_model import LogisticRegression

from churnline.training.penalty import convert_penalty
from support import simulated
from support.lazy_build import LazyBuild

SPECIAL_COLUMN_NAME = """it's "odd" {{ 1 / 0 }} 名"""


@pytest.fixture(scope="module")
def messy_customers():
    rng = np.random.default_rng(1)
    rows = simulated.create_customers(600)
    rows["is_churned"] = rows.is_churned.map({1: "Yes", 0: " no "})
    rows.loc[:29, "is_churned"] = None
    rows["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, 600), "D")
    rows["is_paperless"] = rng.choice(["TRUE", "false", None], 600)
    rows["spend"] = rng.choice(["$1,200.50", "3.25", "N/A", " "], 600)
    rows["empty"] = None
    rows["account_no"] = rng.permutation(600) * 1000
    rows["email"] = rows.customer_id + "@example.com"
    rows["secret"] = "hidden"
    rows[SPECIAL_COLUMN_NAME] = rng.choice(["a'b", "{% raw %}", None], 600)
    copies = rows.iloc[100:200].assign(
        customer_id=lambda copy: copy.customer_id + " again",
        account_no=lambda copy: copy.account_no + 1,
        email=lambda copy: "x" + copy.email,
    )
    return pd.concat([rows, copies]).rename(columns={"is_churned": "Left {{ us }}"})


@pytest.fixture(scope="module")
def settings():
    return {"label_column": "left {{ US }}", "exclude_columns": "Secret"}


@pytest.fixture(scope="module")
def database(module_directory, messy_customers, settings):
    return LazyBuild(module_directory, customers=messy_customers, **settings)


@pytest.mark.slow
def test_feature_types_are_inferred_from_raw_columns(database):
    assert dict(
        database.fetch_rows("select feature, kind from churnline__feature_columns where is_used")
    ) == {
        "usage": "number",
        "plan": "text",
        "joined": "date",
        "is_paperless": "boolean",
        "spend": "number",
        SPECIAL_COLUMN_NAME: "text",
    }
    assert set(database.fetch_column("select spend from churnline__features")) == {
        1200.5,
        3.25,
        None,
    }
    assert database.fetch_value("select min(roc_auc) from churnline__model_metrics") > 0.65


def test_ids_are_not_features(database):
    assert set(database.fetch_findings("looks_like_id")) == {"account_no", "email"}


def test_excluded_column_is_not_staged(database):
    assert database.fetch_value("select count(secret) from stg_churnline__labelled_rows") == 0


def test_test_split_is_a_stratified_20_percent_and_null_labels_are_live(database):
    shares = database.fetch_rows(
        """
        select is_churned, avg((split = 'test')::integer), avg((split = 'live')::integer)
        from churnline__cohorts group by all order by all
        """
    )
    assert shares == [
        (False, approx(0.2, abs=0.02), 0),
        (True, approx(0.2, abs=0.03), 0),
        (None, 0, 1),
    ]
    assert database.fetch_value("select count(*) - count(probability) from churnline__scores") == 0


def test_duplicate_rows_share_a_split_and_score(database):
    assert database.fetch_rows(
        """
        select count(*), bool_and(original.split = copy.split and original.score = copy.score)
        from churnline__scores as original
        join churnline__scores as copy on copy.customer_id = original.customer_id || ' again'
        """
    ) == [(100, True)]


@pytest.mark.slow
def test_scores_are_independent_of_row_order(database, tmp_path, messy_customers, settings):
    shuffled_build = LazyBuild(
        tmp_path, customers=messy_customers.sample(frac=1, random_state=0), **settings
    )
    query = "select customer_id, split, score from churnline__scores order by all"
    assert shuffled_build.fetch_rows(query) == database.fetch_rows(query)


@pytest.mark.slow
def test_each_split_is_scored_by_a_model_fitted_on_its_training_rows(tmp_path):
    rows = simulated.create_customers().drop(columns="plan")
    rows.loc[:19, "is_churned"] = None
    database = LazyBuild(tmp_path, customers=rows, algorithm="logistic")
    scored = database.fetch_frame(
        """
        select * from churnline__scores
        join (select customer_id, fold from int_churnline__split_assignments) using (customer_id)
        join (select customer_id, usage from churnline__features) using (customer_id)
        """
    )
    validation = scored[scored.split == "validation"]
    fits = [(fold, validation.drop(fold.index)) for _, fold in validation.groupby("fold")]
    fits.append((scored[scored.split == "test"], validation))
    fits.append((scored[scored.split == "live"], scored[scored.split != "live"]))
    assert len(fits) == 7
    for scored_rows, training in fits:
        model = LogisticRegression(**convert_penalty(alpha=0), tol=1e-10)
        model.fit(training[["usage"]], training.is_churned.astype(bool))
        expected = model.predict_proba(scored_rows[["usage"]])[:, 1]
        assert list(scored_rows.score) == approx(expected, abs=1e-6)


@pytest.mark.slow
def test_flipping_test_labels_changes_no_score_algorithm_or_cutoff(tmp_path):
    rows = simulated.create_customers().assign(split=["train", "train", "train", "test"] * 100)
    flipped = rows.assign(
        is_churned=rows.is_churned.where(rows.split == "train", 1 - rows.is_churned)
    )
    first = LazyBuild(tmp_path, customers=rows)
    second = LazyBuild(tmp_path, customers=flipped)
    for query in [
        "select customer_id, split, score, probability from churnline__scores",
        "select algorithm, is_chosen from churnline__algorithms",
        "select scenario, policy, cutoff from churnline__policies",
    ]:
        assert first.fetch_rows(f"{query} order by all") == second.fetch_rows(
            f"{query} order by all"
        )
    assert first.fetch_rows(
        "select split, count(*) from churnline__scores group by all order by all"
    ) == [
        ("test", 100),
        ("validation", 300),
    ]


@pytest.mark.slow
def test_wide_table_builds_within_the_memory_limit(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).integers(9, size=(400, 150))).add_prefix("n")
    database = LazyBuild(
        tmp_path,
        customers=simulated.create_customers().join(noise),
        algorithm="boosting",
        memory_limit="400MB",
    )
    assert (
        database.fetch_value("select count(*) from churnline__feature_columns where is_used") == 152
    )
