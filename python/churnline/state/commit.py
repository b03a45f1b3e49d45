"""The stored state that a build reads, and the commit of its database, model and run together."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import duckdb

from churnline.database import NO_VACUUM, list_relations, open_read_only
from churnline.errors import BadInputError
from churnline.readers.files import find_files
from churnline.settings import Sources, Value
from churnline.state import campaigns, history, opt_outs
from churnline.state.call_log import validate_calls_not_dropped
from churnline.state.evaluation import retain_evaluation
from churnline.state.lists import validate_list_not_emptied
from churnline.state.models import check_model_destination, replace_model
from churnline.state.paths import (
    expand_path,
    find_input_directory,
    get_default_history_directory,
    list_link_directories,
    record_input_paths,
)
from churnline.writers.files import create_sibling_temp_directory, resolve_path
from churnline.writers.publish import check_destination, publish

_PRIMARY_INPUTS = {"scores", "customers", "panel", "events", "subscriptions"}


class BuildState:
    """Validates the stored state on construction, and modifies it only in `commit`.

    `stack` owns the temporary directories.
    """

    def __init__(
        self, database: Path, sources: Sources, settings: Mapping[str, Value], stack: ExitStack
    ) -> None:
        self._database, self._stack = database, stack
        self._is_score_only = str(settings.get("score_only")).lower() == "true"
        # The settings to pass to dbt, in addition to the user's.
        self.variables: dict[str, Value] = {}
        check_destination(database)
        self._model_paths = self._prepare_model(settings)
        self._history_directory = self._prepare_history(settings)
        self._digests = {
            str(expand_path(source).absolute()): opt_outs.compute_digest(source)
            for source in sources.get("suppress", [])
        }
        self._given_campaigns = campaigns.read_campaign_files(
            path
            for source in sources.get("campaigns", [])
            for path in find_files("campaigns", source)[0]
            if path.suffix.lower() == ".parquet"
        )
        # The demo, and an analysis of a trial alone, have no list from which to exclude anyone.
        self._has_list = bool(sources.keys() & _PRIMARY_INPUTS)
        names = [campaign.name for campaign in self._given_campaigns]
        self._link_directories = list_link_directories(database, self._history_directory)
        self.launches = (
            campaigns.list_linked_campaigns(self._link_directories, names) if self._has_list else []
        )

    def commit(
        self, built_database: Path, input_paths: dict[Path, str], temp_directory: Path | None
    ) -> None:
        """Publishes the build. `temp_directory` contains the inputs that were in-memory tables."""
        history_directory, staged_run, launched_ids = self._history_directory, None, []
        if history_directory:
            input_paths = input_paths | {resolve_path(history_directory): "history"}
        with duckdb.connect(built_database, config=NO_VACUUM) as connection:
            record_input_paths(connection, self._database, input_paths)
            opt_outs.record_digests(connection, self._database, self._digests)
            if self._has_list and not self._digests:
                opt_outs.validate_none_dropped(connection, self._database)
            if self._has_list:
                validate_calls_not_dropped(connection, self._database)
            validate_list_not_emptied(connection, self._database)
            [(model_id,)] = connection.sql("select model_id from churnline__run_info").fetchall()
            if history_directory and "int_churnline__run_rows" in list_relations(connection):
                staged_run = self._stack.enter_context(
                    history.stage_run(connection, history_directory)
                )
                query = "select run_id from stg_churnline__past_runs where is_launched"
                launched_ids = [run_id for (run_id,) in connection.sql(query).fetchall()]

        # These record only what is already true, so they need no rollback.
        if history_directory:
            history.mark_launched(history_directory, launched_ids)
        for campaign in self._given_campaigns + self.launches if self._has_list else []:
            if campaign.path and not (
                temp_directory and campaign.path.is_relative_to(temp_directory)
            ):
                campaigns.link_campaign(self._link_directories, campaign.name, campaign.path)

        publish(
            built_database,
            self._database,
            partial(self._move_files, staged_run),
            partial(retain_evaluation, database=self._database, model_id=model_id)
            if self._is_score_only
            else None,
        )

    @contextmanager
    def _move_files(self, staged_run: tuple[Path, Path] | None) -> Iterator[None]:
        """Moves the model and the run into place, and undoes that if the `with` block raises."""
        with ExitStack() as stack, ExitStack() as rollback:
            # A build from supplied scores fits no model.
            if self._model_paths and self._model_paths[0].exists():
                stack.enter_context(replace_model(*self._model_paths))
            if staged_run:
                temp_file, path = staged_run
                path.hardlink_to(temp_file)
                rollback.callback(path.unlink)
            yield
            rollback.pop_all()

    def _prepare_model(self, settings: Mapping[str, Value]) -> tuple[Path, Path] | None:
        """Returns the temporary file to which the build writes its model, and the final path."""
        if not settings.get("model_file"):
            return None
        path = expand_path(str(settings["model_file"]))
        if resolve_path(path) == resolve_path(self._database):
            raise BadInputError(f"{self._database} is both model_file and --out. Use two files.")
        if self._is_score_only:
            return None
        check_model_destination(path)
        draft = self._stack.enter_context(create_sibling_temp_directory(path)) / "model"
        self.variables["model_draft"] = str(draft)
        return draft, path

    def _prepare_history(self, settings: Mapping[str, Value]) -> Path | None:
        if not settings.get("history"):
            return None
        value = str(settings["history"])
        is_default = value.lower() == "true"
        directory = (
            get_default_history_directory(self._database) if is_default else expand_path(value)
        )
        if not directory.exists() and (previous := self._find_previous_history()):
            raise BadInputError(
                f"Setting history is {directory}, which does not exist, and the history of "
                f"{self._database} is in {previous}. Correct it, or create the directory to start "
                "a new history."
            )
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInputError(f"Setting history must be a directory: {error}.") from error
        self.variables["history_files"] = history.list_run_patterns(history.read_history(directory))
        return directory

    def _find_previous_history(self) -> Path | None:
        if not self._database.exists():
            return None
        with open_read_only(self._database) as connection:
            return find_input_directory(connection, self._database, "history")
