"""A model-based test of stored state: random commands, checked against a plain Python oracle.

Set CHURNLINE_SEEDS, such as to "3 4 5", to run other sequences.
"""

import json
import os
import random
import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from support import simulated
from support.command import run_command
from support.database import Database

FIRST_DATE, STEP, LABEL_DAYS = date(2025, 1, 6), timedelta(28), 40
# From a prediction date to the day after its label window, with gap_days 0.
WINDOW = timedelta(1 + LABEL_DAYS)
SETTINGS = f"""
panel: panel.csv
suppress: opt_outs.csv
costs: costs.csv
history: history
model_file: churn.model
algorithm: logistic
gap_days: 0
label_days: {LABEL_DAYS}
holdout_share: 0.3
"""
SEEDS = [int(seed) for seed in os.environ.get("CHURNLINE_SEEDS", "1 2").split()]
COMMAND_COUNTS = {
    "start_next_period": 4,
    "build": 1,
    "build_score_only": 2,
    "build_with_bad_input": 1,
    "build_with_full_disk": 1,
    "launch": 4,
    "export": 6,
    "retry": 4,
    "prune": 2,
    "forget": 1,
    "add_opt_outs": 2,
    "add_stray_files": 2,
    "export_beside_truncated_campaign": 1,
}


@dataclass
class Run:
    run_id: str
    day: date
    probabilities: dict[str, float]
    arms: dict[str, str]
    expected_saving: float
    is_launched: bool = False
    is_pruned: bool = False

    def get_ids(self, arm):
        return {customer_id for customer_id, value in self.arms.items() if value == arm}


class Project:
    """Runs commands in the working directory, and keeps in memory what they should have stored."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.cohorts = {
            FIRST_DATE + index * STEP: simulated.create_customers(400, 100 * seed + index)
            for index in range(16)
        }
        self.today = FIRST_DATE + 8 * STEP
        self.runs, self.opt_outs, self.forgotten = [], {"c0"}, set()
        self.stray_files, self.exported_runs = set(), {}
        self.checked_run_count = 0
        self.database = Database(Path("churnline.duckdb"))
        Path("shop.yml").write_text(SETTINGS)
        self._write_opt_outs()
        self.build()
        self.last_command = self.build

    def start_next_period(self):
        self.today += STEP
        self.rng.choice([self.build, self.build_score_only])()

    def build(self, *flags):
        self._write_inputs()
        self._run("build", "shop.yml", *flags)
        self.built_opt_outs = set(self.opt_outs)
        self._check_track_record()
        rows = self.database.fetch_frame("from churnline__contact_list where scenario = 'call'")
        run = Run(
            self.database.fetch_value(
                "select strftime(built_at, '%Y%m%dT%H%M%S%f') from churnline__run_info"
            ),
            self.today,
            dict(
                self.database.fetch_rows(
                    "select customer_id, probability from churnline__scores where split = 'live'"
                )
            ),
            dict(zip(rows.customer_id, rows.arm, strict=True)),
            rows.expected_saving[rows.arm == "contact"].sum(),
        )
        self.runs.append(run)
        assert len(rows) == len(run.arms)
        assert not run.arms.keys() & (self.opt_outs | self._get_unavailable_ids(run))

    def build_score_only(self):
        self.build("--score-only")

    def build_with_bad_input(self):
        Path("costs.csv").write_text("scenario,customer_value,contact_cost,save_rate\ncall,x,1,0.3")
        self._assert_fails_without_changes("build", "shop.yml")

    def build_with_full_disk(self):
        self._write_inputs()
        error = OSError(28, "No space left on device")
        with mock.patch("churnline.writers.publish.move_atomically", side_effect=error):
            self._assert_fails_without_changes("build", "shop.yml", "--algorithm=additive")

    def launch(self):
        run = self.runs[-1]
        exit_code, _, message = run_command("launch", f"list_{run.run_id}", "--scenario=call")
        if exit_code == 0:
            run.is_launched = True
        else:
            assert "never replaced" in message or not run.get_ids("contact"), message

    def export(self):
        path, run = Path(f"calls_{self.today}.csv"), self.runs[-1]
        command = ["export", "contact_list", "--scenario=call", "--out", path]
        if self.opt_outs != self.built_opt_outs:
            assert "changed after" in self._assert_fails_without_changes(*command)
            return
        self._run(*command)
        # A repeated export writes the list that was first sent, although a later build has another.
        if not run.is_launched:
            run = self.exported_runs.get(path, run)
        ids = list(pd.read_csv(path).customer_id)
        assert sorted(ids) == sorted(run.get_ids("contact") - self.opt_outs)
        assert not set(ids) & self._get_unavailable_ids(run)
        if ids and not run.is_launched:
            run.is_launched = True
            self.exported_runs[path] = run

    def retry(self):
        self.last_command()

    def prune(self):
        keep = self.rng.randint(1, 3)
        self._run("prune", f"--keep={keep}", "--history=history")
        runs_of_record = self._list_runs_of_record()[-keep:]
        for run in self.runs:
            run.is_pruned |= not run.is_launched and run not in runs_of_record

    def forget(self):
        ids = self.rng.sample(sorted(self.runs[-1].probabilities.keys() - self.forgotten), 2)
        result = self._run("forget", *ids, "unknown", "--history=history")
        assert result["unmatched_ids"] == ["unknown"]
        self.forgotten.update(ids)

    def add_opt_outs(self):
        recent_ids = {customer_id for run in self.runs[-2:] for customer_id in run.arms}
        self.opt_outs.update(self.rng.sample(sorted(recent_ids), min(5, len(recent_ids))))
        self._write_opt_outs()

    def add_stray_files(self):
        original = self.rng.choice(sorted(Path("history").glob("run_*[0-9].parquet")))
        shutil.copyfile(original, original.with_stem(f"{original.stem} (1)"))
        truncated = original.with_stem(f"{original.stem} (truncated)")
        truncated.write_bytes(original.read_bytes()[:500])
        foreign = [Path("history/run_summary.parquet"), Path("campaigns/notes.parquet")]
        for path in foreign:
            path.parent.mkdir(exist_ok=True)
            pd.DataFrame({"total": [1]}).to_parquet(path)
        self.stray_files.update([truncated, *foreign])
        for path in list(Path().glob("*campaigns/*[0-9a-f].parquet")):
            shutil.copyfile(path, path.with_stem(f"{path.stem} (1)"))

    def export_beside_truncated_campaign(self):
        path = Path("churnline.campaigns/damaged.parquet")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"PAR1")
        self._assert_fails_without_changes("export", "contact_list", "--scenario=call")
        path.unlink()

    def check_stored_files(self):
        assert all(path.exists() for path in self.stray_files)
        stored = pd.concat(map(pd.read_parquet, Path("history").glob("run_*[0-9].parquet")))
        assert set(stored.run_id) == {run.run_id for run in self.runs if not run.is_pruned}
        assert not set(stored.customer_id) & self.forgotten

    def _check_track_record(self):
        actual = self.database.fetch_frame("from churnline__track_record where scenario = 'call'")
        runs = [run for run in self._list_runs_of_record() if run.day < self.today]
        assert list(actual.run_id) == [run.run_id for run in runs]
        for row, run in zip(actual.itertuples(), runs, strict=True):
            assert row.predicted_churn == pytest.approx(np.mean([*run.probabilities.values()]))
            assert row.contacts == len(run.get_ids("contact"))
            assert row.expected_saving == pytest.approx(run.expected_saving)
            is_closed = run.day + WINDOW <= self.today
            assert row.status == ("closed" if is_closed else "open")
            assert pd.notna(row.measured_saving) == (is_closed and run.is_launched)
            if is_closed:
                assert row.observed_churn == pytest.approx(self._compute_observed_churn(run))
                self.checked_run_count += 1

    def _compute_observed_churn(self, run):
        """Each overlapping campaign's holdout represents its contacts."""
        weights = dict.fromkeys(run.probabilities.keys() - self.forgotten, 1.0)
        for other in self.runs:
            if other.is_launched and run.day + timedelta(1) - WINDOW < other.day < run.day + WINDOW:
                holdout = other.get_ids("holdout")
                for customer_id in weights.keys() & other.arms.keys():
                    is_holdout = customer_id in holdout
                    weights[customer_id] *= len(other.arms) / len(holdout) if is_holdout else 0
        labels = self.cohorts[run.day].set_index("customer_id").is_churned
        return np.average(labels[list(weights)], weights=list(weights.values()))

    def _list_runs_of_record(self):
        """For each date: the first launched run, or else the latest run."""
        by_date = {}
        for run in self.runs:
            if not run.is_pruned and not (run.day in by_date and by_date[run.day].is_launched):
                by_date[run.day] = run
        return list(by_date.values())

    def _get_unavailable_ids(self, run):
        """The contacts in cooldown, and the holdouts, of every open campaign other than `run`."""
        return {
            customer_id
            for other in self.runs
            if other.is_launched and other is not run and self.today < other.day + WINDOW
            for customer_id in other.arms
        }

    def _write_inputs(self):
        rows = pd.concat(
            cohort.assign(prediction_date=day, is_churned=None)
            if day == self.today
            else cohort.assign(prediction_date=day)
            for day, cohort in self.cohorts.items()
            if day == self.today or day + WINDOW <= self.today
        )
        rows[~rows.customer_id.isin(self.forgotten)].to_csv("panel.csv", index=False)
        # The limit varies, so that each build has a different list.
        Path("costs.csv").write_text(
            "scenario,customer_value,contact_cost,save_rate,max_flagged\n"
            f"call,300,4,0.3,{self.rng.randint(40, 60)}"
        )

    def _write_opt_outs(self):
        Path("opt_outs.csv").write_text("\n".join(["customer_id", *sorted(self.opt_outs)]))

    def _run(self, *arguments):
        exit_code, stdout, _ = run_command(*arguments, "--json")
        assert exit_code == 0, stdout
        return json.loads(stdout)["result"]

    def _assert_fails_without_changes(self, *arguments):
        def read_files():
            paths = (path for path in Path().rglob("*") if path.is_file())
            return {path: path.read_bytes() for path in paths if path.name != ".lock"}

        before = read_files()
        exit_code, _, message = run_command(*arguments)
        assert exit_code != 0
        after = read_files()
        assert {path for path in before | after if before.get(path) != after.get(path)} == set()
        return message


@pytest.mark.parametrize("seed", SEEDS)
def test_random_commands_preserve_the_invariants(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project(seed)
    names = [name for name, count in COMMAND_COUNTS.items() for _ in range(count)]
    project.rng.shuffle(names)
    for name in [*names, "build_score_only", "export", "start_next_period"]:
        print(project.today, name)
        getattr(project, name)()
        if name != "retry":
            # A scheduler retries a period's build with the same date.
            project.last_command = getattr(project, name.replace("start_next_period", "build"))
        project.check_stored_files()
    assert project.checked_run_count > 0
    assert sum(run.is_launched for run in project.runs) > 1
