"""Writes one public relation as a file."""

from contextlib import ExitStack
from pathlib import Path

from duckdb import DuckDBPyRelation

from churnline.database import Connection, Row, open_build, resolve_relation_name, validate_scenario
from churnline.errors import BadInputError
from churnline.sql import quote_identifier, quote_literal
from churnline.state import opt_outs
from churnline.state.exports import ListExport, prepare_list_export, validate_directory
from churnline.state.launch import open_launcher
from churnline.writers.files import replace_atomically
from churnline.writers.owners import replace_owner_files, split_by_owner
from churnline.writers.protected import check_may_be_export, check_output
from churnline.writers.xlsx import write_sheets, write_xlsx

_CONTACT_LIST_RELATIONS = (
    "churnline__contact_list",
    "churnline__launch_rows",
    "churnline__reasons",
)
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")
# A signed number or an international phone number, neither of which can call a function.
_INERT_PATTERN = r"[+-]\d+(\.\d+)?|\+\d([ ().-]{0,2}\d){6,}"


def export(
    database: Path,
    schema: str | None,
    name: str,
    out: Path,
    scenario: str | None,
    with_holdout: bool,
    campaigns: Path | None,
    default_campaigns: Path | None = None,
    by_owner: bool = False,
) -> Row:
    """Returns the result of `Results.export`.

    `default_campaigns` replaces the database's campaign directory, and need not exist.
    """
    writers = {".csv": _write_csv, ".parquet": _write_parquet, ".xlsx": write_xlsx}
    if out.suffix.lower() not in writers:
        raise BadInputError(
            f"Cannot infer the file format of {out}. Use one of the extensions "
            f"{', '.join(writers)}."
        )
    if campaigns:
        validate_directory(campaigns)
    with open_build(database, schema) as connection:
        name = resolve_relation_name(connection, name)
        if by_owner and "owner" not in connection.sql(f"from {quote_identifier(name)}").columns:
            raise BadInputError(f"{name} has no column owner. Omit --by-owner.")
        if name == "churnline__work_queue":
            opt_outs.validate_unchanged(connection, database)

    def validate_file(path: Path) -> None:
        with open_build(database, schema) as connection:
            check_output(path, connection, database)
            check_may_be_export(path, connection, name)

    suffix = out.suffix.lower()
    owner_directory = out.with_suffix("") if by_owner and suffix != ".xlsx" else None
    if not owner_directory:
        validate_file(out)
    excludes_holdout = name in _CONTACT_LIST_RELATIONS and not with_holdout
    # The campaign is stored before the file appears, so that no list is sent without a record.
    with ExitStack() as stack:
        if owner_directory:
            get_temp_path = stack.enter_context(replace_owner_files(owner_directory, validate_file))
        else:
            temp_file = stack.enter_context(replace_atomically(out))
        launcher = stack.enter_context(open_launcher(database, schema, excludes_holdout))
        rows = _select_rows(launcher.connection, name, scenario)
        list_export = (
            prepare_list_export(launcher, name, rows, scenario, out, campaigns or default_campaigns)
            if excludes_holdout
            else ListExport(rows, None, "")
        )
        parts = split_by_owner(launcher.connection, list_export.rows) if by_owner else {}
        if owner_directory:
            for owner, owner_rows in parts.items():
                writers[suffix](owner_rows, get_temp_path(owner + suffix))
        elif parts:
            write_sheets(parts, temp_file)
        else:
            writers[suffix](list_export.rows, temp_file)
        row_count = len(list_export.rows)
    return {
        "path": (owner_directory or out).resolve(),
        "rows": row_count,
        "without_holdout": excludes_holdout,
        "campaign": list_export.campaign,
        "message": list_export.message,
    }


def _select_rows(connection: Connection, name: str, scenario: str | None) -> DuckDBPyRelation:
    rows = connection.sql(f"from {quote_identifier(name)}")
    if scenario is None:
        return rows
    if "scenario" not in rows.columns:
        raise BadInputError(f"{name} is the same in every scenario. Omit --scenario.")
    validate_scenario(connection, scenario)
    # In launch_rows, scenario names the offer, which two lists may share.
    column = "list_scenario" if "list_scenario" in rows.columns else "scenario"
    return rows.filter(f"{column} = {quote_literal(scenario)} or {column} is null")


def _write_parquet(relation: DuckDBPyRelation, path: Path) -> None:
    relation.write_parquet(str(path))


def _write_csv(relation: DuckDBPyRelation, path: Path) -> None:
    """Prefixes formula-like text with an apostrophe, to prevent CSV formula injection."""
    prefixes, apostrophe = ", ".join(map(quote_literal, _FORMULA_PREFIXES)), quote_literal("'")
    columns = []
    for name, type in zip(relation.columns, relation.types, strict=True):
        value = quote_identifier(name)
        if str(type) == "VARCHAR":
            is_formula = (
                f"left({value}, 1) in ({prefixes}) "
                f"and not regexp_full_match({value}, {quote_literal(_INERT_PATTERN)})"
            )
            value = f"if({is_formula}, {apostrophe} || {value}, {value})"
        header = "'" + name if name.startswith(_FORMULA_PREFIXES) else name
        columns.append(f"{value} as {quote_identifier(header)}")
    relation.select(", ".join(columns)).write_csv(str(path))
