"""A model file reproduces the fitted pipeline's scores and stores only the data that it needs."""

import json
import re
import zipfile

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.naive_bayes import GaussianNB

from churnline.serialization import model_file
from churnline.training.encoders import mask_rare_categories
from churnline.training.errors import ValidationError
from support.fits import METADATA, fit_test_model, simulate_mixed_features

FEATURES, LABELS = simulate_mixed_features(1500)
LIVE_FEATURES, _ = simulate_mixed_features(20_000, seed=1)
SMALL_FOREST = {"n_estimators": 5}


@pytest.fixture
def model_path(tmp_path):
    return tmp_path / "churn.skops"


def read_archive_entries(model_path):
    with zipfile.ZipFile(model_path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("algorithms", "options"),
    [
        ("logistic", {}),
        ("logistic", {"logistic": {"fit_intercept": False}}),
        ("forest", {"forest": SMALL_FOREST}),
        ("forest", {"forest": SMALL_FOREST | {"max_depth": 3}}),
        ("forest", {"forest": SMALL_FOREST | {"min_samples_leaf": 1000}}),
        ("boosting", {}),
        ("boosting", {"boosting": {"max_leaf_nodes": None, "min_samples_leaf": 1, "max_iter": 9}}),
        ("boosting", {"boosting": {"categorical_features": [1]}}),
        ("boosting", {"boosting": {"categorical_features": None}}),
        ("boosting", {"boosting": {"categorical_features": [0, 4]}}),
        ("logistic+forest+boosting", {"resampling": "smote", "forest": SMALL_FOREST}),
        ("additive+network", {}),
        ("catboost", {}),
        ("catboost", {"catboost": {"depth": 9, "iterations": 20}}),
        ("catboost+additive", {"resampling": "smote"}),
        ("custom+boosting", {"estimator": ExtraTreesClassifier(5)}),
    ],
)
def test_stored_scores_match_the_fitted_pipeline(model_path, algorithms, options):
    model = fit_test_model(algorithms, FEATURES, LABELS, **options)
    model_file.save_model(model_path, model, FEATURES[:5], METADATA)
    loaded_model, probe = model_file.load_model(model_path, None)
    assert list(probe.columns) == list(FEATURES.columns)
    # A last-bit difference in a matrix product can change the rounding to 12 decimals.
    tolerance = 1.1e-12 if re.search("logistic|additive|catboost", algorithms) else 0
    np.testing.assert_allclose(
        loaded_model.predict(LIVE_FEATURES), model.predict(LIVE_FEATURES), rtol=0, atol=tolerance
    )


@pytest.mark.parametrize("columns", [["usage"], ["plan"]])
def test_scores_match_with_only_numeric_or_only_categorical_columns(model_path, columns):
    model = fit_test_model(
        "logistic+forest+boosting", FEATURES[columns], LABELS, forest=SMALL_FOREST
    )
    model_file.save_model(model_path, model, FEATURES[columns], METADATA)
    scores = model_file.load_model(model_path, None)[0].predict(LIVE_FEATURES[columns])
    assert scores == pytest.approx(model.predict(LIVE_FEATURES[columns]), abs=2e-12)


def test_rare_categories_and_customer_values_are_not_stored(model_path):
    model = fit_test_model(
        "logistic+forest+boosting+custom",
        FEATURES,
        LABELS,
        estimator=GaussianNB(),
        forest=SMALL_FOREST,
    )
    model_file.save_model(model_path, model, FEATURES, METADATA | {"more": [{"key": None}]})
    content = b"".join(read_archive_entries(model_path).values())
    counts = FEATURES.town.value_counts()
    assert set(re.findall(rb"town \d+", content)) == set(
        map(str.encode, counts.index[counts >= 10])
    )
    assert b"555-" not in content
    metadata = model_file.read_metadata(model_path)
    assert set(metadata["probe"]["usage"]).isdisjoint(FEATURES.usage)
    assert metadata["more"] == [{"key": None}]


def test_categories_unused_by_any_tree_are_not_stored(model_path):
    model = fit_test_model(
        "boosting", FEATURES, FEATURES.calls > 2, boosting={"max_features": 1.0, "max_depth": 1}
    )
    model_file.save_model(model_path, model, FEATURES, METADATA)
    assert not re.search(rb"town \d|basic", b"".join(read_archive_entries(model_path).values()))


def test_category_repeated_by_a_single_customer_is_not_stored(model_path):
    customers = np.arange(len(FEATURES)) // 12
    features = FEATURES.assign(phone=FEATURES.phone.to_numpy()[customers])
    model = fit_test_model("logistic", mask_rare_categories(features, customers), LABELS)
    model_file.save_model(model_path, model, features, METADATA)
    assert set(
        re.findall(rb"555-|ROW|basic", b"".join(read_archive_entries(model_path).values()))
    ) == {b"basic"}


def test_built_in_model_contains_only_json_and_arrays(model_path):
    model = fit_test_model("logistic+forest+boosting", FEATURES, LABELS, forest=SMALL_FOREST)
    model_file.save_model(model_path, model, FEATURES, METADATA)
    assert {name.rpartition(".")[2] for name in read_archive_entries(model_path)} == {"json", "npy"}
    assert b"sklearn" not in b"".join(read_archive_entries(model_path).values())


def test_incompatible_custom_estimator_error_reports_the_saved_version(model_path, monkeypatch):
    model_file.save_model(
        model_path,
        fit_test_model("custom", FEATURES, LABELS, estimator=GaussianNB()),
        FEATURES,
        METADATA,
    )
    saved_version = json.loads(read_archive_entries(model_path)["churnline.json"])["libraries"][
        "scikit-learn"
    ]
    for removed_attribute in [
        "sklearn.naive_bayes.GaussianNB.predict_proba",
        "sklearn.naive_bayes.GaussianNB",
    ]:
        monkeypatch.setattr(removed_attribute, None)
        with pytest.raises(ValidationError, match=f"saved with scikit-learn {saved_version}"):
            model_file.load_model(model_path, None)


def test_corrupt_model_file_is_rejected(model_path):
    model_file.save_model(
        model_path,
        fit_test_model("forest", FEATURES, LABELS, forest=SMALL_FOREST),
        FEATURES,
        METADATA,
    )
    original_bytes = model_path.read_bytes()
    for corrupt_bytes, expected_message in [
        (original_bytes[:500], "not a churnline model"),
        (original_bytes[:500] + bytes(100) + original_bytes[600:], "is corrupt"),
    ]:
        model_path.write_bytes(corrupt_bytes)
        with pytest.raises(ValidationError, match=expected_message):
            model_file.load_model(model_path, None)


def test_save_preserves_permissions_and_rejects_a_read_only_file(model_path, tmp_path):
    first, second = (
        fit_test_model("logistic", FEATURES[:row_count], LABELS[:row_count])
        for row_count in (500, 900)
    )
    model_file.save_model(model_path, first, FEATURES, METADATA)
    model_path.chmod(0o600)
    model_file.save_model(model_path, second, FEATURES, METADATA)
    assert {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {
        "churn.skops": 0o600,
        "churn.20260102030405.abc.skops": 0o600,
    }
    model_path.chmod(0o400)
    with pytest.raises(ValidationError, match="read-only"):
        model_file.save_model(model_path, first, FEATURES, METADATA)
