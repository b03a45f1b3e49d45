"""The dbt package's layering, contracts, manifest cache and generated files."""

import re
from pathlib import Path

import pytest
import yaml

import generate
from churnline.engine import manifest_cache
from churnline.engine.project import DuckDBProject
from churnline.settings import INPUTS
from support.command import ROOT
from support.plain_dbt import run_dbt

LAYERS = list(generate.LAYERS)
STAGES = ["prepare", "score", "evaluate", "act"]
DYNAMIC_COLUMN_MODELS = ["churnline__features", "churnline__launch_rows", "churnline__panel"]
CONFIGURATIONS = [
    {},
    {"scores": "given", "suppress": "given"},
    {"scores": "given", "fail_on": "warning"},
    {"customers": "given", "campaigns": "given"},
    {"events": "given", "campaigns": "given", "score_only": True},
    {"panel": "given", "owner_column": "owner", "owners": "given", "contacts": "given"},
    {"campaigns": "given"},
    {
        "subscriptions": "given",
        "analyses": "splits,survival",
        "model_file": "model.skops",
        "fail_on": "warning",
    },
    {"subscriptions": "given", "mrr_column": "mrr", "contraction_share": 0.3, "history": True},
    {"subscriptions": "given", "billing_system": "stripe", "exchange_rates": "given"},
]
# With fail_on set, the models that produce external output depend on the findings gate.
GATED = {"churnline__contact_list", "churnline__work_queue", "int_churnline__model_metadata"}
GATE = "model.churnline.int_churnline__fail_on_gate"


@pytest.fixture(scope="module", params=CONFIGURATIONS, ids=" ".join)
def manifest(request, module_directory):
    settings = {name: value for name, value in request.param.items() if name not in INPUTS}
    input_names = [name for name in request.param if name in INPUTS]
    inputs = module_directory / "inputs.duckdb"
    return DuckDBProject(module_directory, settings, inputs, input_names).manifest


@pytest.fixture
def models(manifest):
    return {key: node for key, node in manifest.nodes.items() if node.resource_type == "model"}


def test_only_the_fail_on_gate_reads_from_a_later_layer(models):
    def get_layer(node):
        # A staging model is in the directory of the first stage that reads its input.
        return LAYERS.index("staging" if node.name.startswith("stg_") else Path(node.path).parts[0])

    backward_edges = {
        (node.name, parent)
        for node in models.values()
        for parent in node.depends_on.nodes
        if parent in models and get_layer(models[parent]) > get_layer(node)
    }
    gated = GATED & {node.name for node in models.values()} if GATE in models else set()
    assert backward_edges == {(name, GATE) for name in gated}


def test_stage_reads_earlier_stages_only_through_declared_outputs(models):
    selectors = yaml.safe_load((ROOT / "selectors.yml").read_text())["selectors"]
    definitions = {selector["name"]: selector["definition"] for selector in selectors}
    stages = {key: tag for key, node in models.items() for tag in node.tags if tag in STAGES}
    assert set(stages.values()) >= {"prepare", "evaluate"}
    for key, stage in stages.items():
        for parent in (models.keys() - {GATE}) & set(models[key].depends_on.nodes):
            assert STAGES.index(stages[parent]) <= STAGES.index(stage), (key, parent)
            if stages[parent] != stage:
                assert models[parent].name in definitions[f"{stages[parent]}_outputs"]["union"]


def test_macros_do_not_add_dependencies():
    """A ref() in a macro would hide an edge of the graph. `launch` is an operation, not a model."""
    paths = [path for path in (ROOT / "macros").rglob("*.sql") if path.stem != "launch"]
    assert [path.name for path in paths if re.search(r"\bref\([^)]", path.read_text())] == []


def test_only_staging_models_open_raw_inputs():
    paths = (ROOT / "models").rglob("*.sql")
    names = [path.name for path in paths if re.search(r"open_\w*input\(", path.read_text())]
    assert names
    assert all(name.startswith("stg_") for name in names)


def test_public_models_have_contracts_and_all_models_have_descriptions(models):
    for node in models.values():
        assert node.description, node.name
        assert all(column.description for column in node.columns.values()), node.name
        if node.name.startswith("churnline__") and node.name not in DYNAMIC_COLUMN_MODELS:
            assert node.contract.enforced, node.name


def test_every_model_depends_on_the_settings_model(models):
    """The settings model resets the build log, so a model run before it would appear unbuilt."""
    descendants = {"model.churnline.stg_churnline__settings"}
    while new_descendants := {
        key for key, node in models.items() if descendants & set(node.depends_on.nodes)
    }.difference(descendants):
        descendants |= new_descendants
    assert [key for key in models.keys() - descendants if "demo_" not in key] == []


def test_python_model_is_enabled_only_when_referenced(models):
    """A referenced but disabled model fails parsing, so this checks the generated conditions."""
    referenced = {parent for node in models.values() for parent in node.depends_on.nodes}
    python_models = {node.name for key, node in models.items() if node.language == "python"}
    unreferenced = {name for name in python_models if f"model.churnline.{name}" not in referenced}
    assert unreferenced <= {"int_churnline__model_file"}


def test_every_public_model_has_a_key_test(manifest, models):
    tested = {
        node.attached_node
        for node in manifest.nodes.values()
        if node.resource_type == "test" and node.test_metadata.name == "has_key"
    }
    assert [
        node.name
        for key, node in models.items()
        if node.name.startswith("churnline__") and key not in tested
    ] == []


def test_cached_manifest_matches_a_fresh_parse(tmp_path):
    def serialize_manifest(manifest):
        return {
            key: node.to_dict() | {"created_at": None}
            for collection in (manifest.nodes, manifest.macros, manifest.unit_tests)
            for key, node in collection.items()
        }

    settings = {
        "scores": "given",
        "costs": "given",
        "file_notes": "given",
        "label_days": 30,
        "segment_column": "plan",
        "holdout_share": 0.2,
    }
    manifest_cache.get_cached_manifest(
        str(tmp_path), lambda: run_dbt(tmp_path / "a", "parse", scores="given")
    )
    cached = manifest_cache.get_cached_manifest(str(tmp_path), parse=pytest.fail)
    assert serialize_manifest(cached) == serialize_manifest(
        run_dbt(tmp_path / "b", "parse", **settings)
    )


def test_generated_files_are_up_to_date():
    for path, content in generate.generate_files().items():
        assert path.read_text() == content, f"Run `make generated` to update {path.name}."
