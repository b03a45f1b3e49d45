"""The fold, test and live models of one split of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from duckdb import DuckDBPyRelation

from churnline.training.blending import Bag, fit_bag, fit_model, refit_bag
from churnline.training.config import TrainingConfig
from churnline.training.model import Model
from churnline.training.progress import track_progress
from churnline.training.rows import is_empty


@dataclass
class Fits:
    """Fits each model on first use, on the `rows` that SQL marked for it."""

    rows: DuckDBPyRelation
    config: TrainingConfig

    @cached_property
    def test_model(self) -> Model:
        if self.config.algorithm == "auto":
            return self._bag.to_model()
        return self._fit_model("churnline_trains_test_model")

    @cached_property
    def live_model(self) -> Model:
        if is_empty(self.rows.filter("churnline_trains_live_model != churnline_trains_test_model")):
            return self.test_model
        if self.config.algorithm == "auto":
            return refit_bag(
                self._bag, self.rows.filter("churnline_trains_live_model"), self.config
            )
        return self._fit_model("churnline_trains_live_model")

    def iter_fold_models(self) -> Iterator[tuple[int, Model]]:
        """Yields each validation fold and its model. Fold -1 is a user-supplied split."""
        for fold in track_progress(self._folds, "folds"):
            if fold < 0:
                yield fold, self.test_model
            elif self.config.algorithm == "auto":
                yield fold, self._bag.get_fold_model(fold)
            else:
                yield (
                    fold,
                    self._fit_model(f"churnline_trains_test_model and churnline_fold != {fold}"),
                )

    @cached_property
    def _folds(self) -> list[int]:
        folds = self.rows.filter("split = 'validation'").select("churnline_fold").distinct()
        return sorted(fold for (fold,) in folds.fetchall())

    @cached_property
    def _bag(self) -> Bag:
        folds = [fold for fold in self._folds if fold >= 0]
        return fit_bag(self.rows.filter("churnline_trains_test_model"), self.config, folds)

    def _fit_model(self, row_filter: str) -> Model:
        return fit_model(self.config.algorithm, self.rows.filter(row_filter), self.config)
