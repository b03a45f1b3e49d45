"""The steps of the stage `score`: each fits or loads models, and scores rows in batches."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from churnline.serialization import model_file, model_relation, stored_model
from churnline.training.config import TrainingConfig, read_training_config
from churnline.training.errors import ValidationError
from churnline.training.fits import Fits
from churnline.training.model import Blend, Model
from churnline.training.progress import track_progress
from churnline.training.rows import create_empty_frame, is_empty, iter_batches, select_features

# A dbt model returns one table, so scores and models share it. `kind` identifies each row.
_FIT_COLUMNS = pa.schema(
    {
        "kind": pa.string(),
        "row_id": pa.int64(),
        "score": pa.float64(),
        "algorithm": pa.string(),
        "resampling": pa.string(),
        "is_chosen": pa.bool_(),
        "archive": pa.large_binary(),
        "metadata": pa.string(),
    }
)


def fit_or_load(rows: DuckDBPyRelation, settings: DuckDBPyRelation) -> pa.Table:
    """Returns the rows of `int_churnline__fit`."""
    is_stored = not is_empty(settings.filter("score_only"))
    outputs = (
        _iter_stored_outputs(rows, settings) if is_stored else _iter_fit_outputs(rows, settings)
    )
    tables = [
        pa.Table.from_pandas(frame.assign(kind=kind), preserve_index=False)
        for kind, frame in outputs
    ]
    table = pa.concat_tables([_FIT_COLUMNS.empty_table(), *tables], promote_options="permissive")
    return table.cast(_FIT_COLUMNS)


def score_refits(
    rows: DuckDBPyRelation, plan: DuckDBPyRelation, settings: DuckDBPyRelation
) -> pd.DataFrame:
    """Repeats the validation and test fits, on each run's own split."""
    config = read_training_config(settings)
    unsplit = rows.select("* exclude (split, churnline_fold, churnline_trains_test_model)")
    runs = sorted(plan.select("churnline_run").distinct().fetchall())
    scores = [create_empty_frame(row_id="int64", score="float64", run="string", split="string")]
    for (run,) in track_progress(runs, "refits"):
        resplit = unsplit.join(plan.filter(f"churnline_run = '{run}'"), "churnline_row_id")
        fits = Fits(resplit, config)
        for batch in _iter_out_of_fold_scores(fits, "split = 'validation'"):
            chosen = batch.loc[batch["is_chosen"], ["row_id", "score"]]
            scores.append(chosen.assign(run=run, split="validation"))
        for batch in _score_rows(fits.test_model, resplit.filter("split = 'test'")):
            scores.append(batch.assign(run=run, split="test"))
    return pd.concat(scores)


def _iter_fit_outputs(
    rows: DuckDBPyRelation, settings: DuckDBPyRelation
) -> Iterator[tuple[str, pd.DataFrame]]:
    config = read_training_config(settings)
    fits = Fits(rows, config)
    # With resampling, a fit without it is scored too, for churnline__resampling_effects.
    baselines = [Fits(rows, replace(config, resampling="none"))] * (config.resampling != "none")
    for candidate in [*baselines, fits]:
        for scores in _iter_out_of_fold_scores(candidate, "churnline_is_scored_by_fold"):
            is_chosen = scores["is_chosen"] & (candidate is fits)
            yield (
                "fold_score",
                scores.assign(resampling=candidate.config.resampling, is_chosen=is_chosen),
            )

    [(has_model_file, needs_test_model)] = settings.select(
        "model_file is not null, needs_test_model"
    ).fetchall()
    test, live = rows.filter("split = 'test'"), rows.filter("split = 'live'")
    if not is_empty(test):
        yield from (("final_score", batch) for batch in _score_rows(fits.test_model, test))
    if not is_empty(live):
        yield from (("final_score", batch) for batch in _score_rows(fits.live_model, live))
    elif has_model_file:
        # With no live rows, a stored model still needs scores to map cutoffs to its scale.
        sample = rows.filter("split = 'validation'").order("hash(churnline_row_id)").limit(5000)
        yield from (("in_sample_score", batch) for batch in _score_rows(fits.live_model, sample))

    models = {"live_model": fits.live_model} if has_model_file or not is_empty(live) else {}
    if needs_test_model:
        models["test_model"] = (
            next(fits.iter_fold_models())[1] if is_empty(test) else fits.test_model
        )
    for kind, model in models.items():
        yield kind, pd.DataFrame({"archive": [model_relation.encode_model(model, rows, settings)]})


def _iter_stored_outputs(
    rows: DuckDBPyRelation, settings: DuckDBPyRelation
) -> Iterator[tuple[str, pd.DataFrame]]:
    metadata, path = (
        stored_model.read_stored_metadata(settings),
        stored_model.get_model_path(settings),
    )
    if is_empty(rows):
        raise ValidationError(
            "Setting score_only needs live customers, and there are none. A row is live only if "
            "its label is missing."
        )
    model, probe = model_file.load_model(path, read_training_config(settings).estimator)
    live = model_relation.select_model_inputs(rows, probe, ["churnline_row_id"])
    yield from (("final_score", batch) for batch in _score_rows(model, live))
    yield (
        "live_model",
        pd.DataFrame({"archive": [model_file.read_file(path)], "metadata": metadata}),
    )


def _score_rows(model: Model, rows: DuckDBPyRelation) -> Iterator[pd.DataFrame]:
    for batch in iter_batches(rows):
        scores = model.predict(select_features(batch))
        yield pd.DataFrame({"row_id": batch["churnline_row_id"], "score": scores})


def _iter_out_of_fold_scores(fits: Fits, row_filter: str) -> Iterator[pd.DataFrame]:
    for fold, model in fits.iter_fold_models():
        for batch in iter_batches(fits.rows.filter(f"{row_filter} and churnline_fold = {fold}")):
            probabilities = model.predict_by_member(select_features(batch), {})
            for index, (name, candidate) in enumerate(_get_candidates(model, fits.config).items()):
                scores = {
                    "row_id": batch["churnline_row_id"],
                    "score": candidate.combine(probabilities),
                }
                yield pd.DataFrame(scores).assign(algorithm=name, is_chosen=index == 0)


def _get_candidates(model: Model, config: TrainingConfig) -> dict[str, Model]:
    """Candidate models by name: `model` first and then, for a blend, each algorithm alone."""
    if not model.blend:
        return {config.algorithm: model}
    members_by_algorithm: dict[str, list[str]] = {}
    for member in model.members:
        members_by_algorithm.setdefault(member.split()[0], []).append(member)
    if len(members_by_algorithm) == 1:
        return dict.fromkeys(members_by_algorithm, model)
    return {"blend": model} | {
        name: replace(model, blend=Blend(dict.fromkeys(members, 1 / len(members)), 0))
        for name, members in members_by_algorithm.items()
    }
