"""Publishing preserves user-created database objects. Minimal databases substitute for builds."""

import duckdb
import pytest

from churnline.database import PORTABLE
from churnline.errors import BadInputError
from churnline.writers.files import create_sibling_temp_directory
from churnline.writers.publish import publish
from churnline.writers.republish import publish_database
from support.database import Database

USER_OBJECTS_SQL = """
    create schema "My Work"; create type mood as enum ('calm', 'cross');
    create sequence ids start 5;
    create table Teams (
        id integer primary key default nextval('ids'), twice integer as (id * 2), mood mood,
        name varchar unique check (name != '')
    );
    create table agents (
        id integer primary key, team integer references teams (id),
        boss integer references agents (id)
    );
    insert into teams (mood, name) values ('calm', 'north'), ('cross', 'south');
    insert into agents values (3, 5, null); insert into agents values (2, 6, 3);
    insert into agents values (1, 6, 2);
    create index by_team on agents (team);
    create view "My Work".ids as from main.churnline__scores;
    create macro size() as (select count(*) from churnline__scores);
    create macro listed(n := 1) as table from churnline__scores limit n;
    comment on table teams is 'a'; comment on column teams.name is 'b';
    comment on index by_team is 'c'; comment on view "My Work".ids is 'd';
"""
CATALOGUE_QUERIES = [
    "select table_name, comment, sql from duckdb_tables() where table_name not like '%churnline%'",
    "select table_name, column_name, comment from duckdb_columns() where comment is not null",
    "select table_name, constraint_text from duckdb_constraints()",
    "select sql, comment from duckdb_indexes()",
    "select sql, comment from duckdb_views() where not internal",
    "select macro_definition from duckdb_functions() where not internal",
    "from teams",
    "from agents",
]


@pytest.fixture
def output_path(tmp_path):
    return tmp_path / "churnline.duckdb"


def execute_sql(path, statements):
    with duckdb.connect(path) as connection:
        return connection.execute(statements).fetchall()


def rebuild_database(output_path, prefix="customer", extra_sql=""):
    with create_sibling_temp_directory(output_path) as temporary_directory:
        with duckdb.connect(temporary_directory / "built.duckdb", config=PORTABLE) as connection:
            connection.execute(
                "set force_compression = 'uncompressed'; create table churnline__scores as "
                f"select '{prefix}-' || range as id from range(100000); {extra_sql}; checkpoint"
            )
        publish(temporary_directory / "built.duckdb", output_path)
    return Database(output_path)


def test_user_objects_are_preserved_in_duckdb_1_4_storage_format(output_path):
    execute_sql(output_path, "create table begun_by_the_newest_duckdb (id integer)")
    database = rebuild_database(output_path)
    execute_sql(output_path, USER_OBJECTS_SQL)
    before = [database.fetch_rows(f"{query} order by all") for query in CATALOGUE_QUERIES]
    rebuild_database(output_path)
    assert [database.fetch_rows(f"{query} order by all") for query in CATALOGUE_QUERIES] == before
    assert database.fetch_rows('select count(*), size() from "My Work".ids') == [(100_000, 100_000)]
    assert execute_sql(output_path, "insert into teams (name) values ('west') returning id") == [
        (7,)
    ]
    version_query = "select tags.storage_version from duckdb_databases() where not internal"
    assert database.fetch_value(version_query) == "v1.4.0+"


def test_removed_customer_is_erased_from_the_file_and_size_is_stable(output_path):
    rebuild_database(output_path, "departed")
    execute_sql(output_path, "create table notes as select 'mine' as note")
    size = output_path.stat().st_size
    assert b"departed" in output_path.read_bytes()
    assert rebuild_database(output_path).fetch_value("from notes") == "mine"
    assert b"departed" not in output_path.read_bytes()
    assert output_path.stat().st_size <= size * 1.25


@pytest.mark.parametrize(
    "user_sql",
    [
        "create table churnline__features as select 1",
        "create table Churnline__Features as select 1",
        "create view churnline__features as select 1",
        "create macro CHURNLINE_COST_AT() as table select 1",
        "drop table churnline__scores; create view churnline__scores as select 1",
    ],
)
def test_name_conflict_with_a_user_object_is_rejected(output_path, user_sql):
    rebuild_database(output_path)
    execute_sql(output_path, user_sql)
    before = output_path.read_bytes()
    package_sql = "create table churnline__features (id int); create macro churnline_cost_at() as 2"
    with pytest.raises(BadInputError, match="conflicts with a churnline object"):
        rebuild_database(output_path, extra_sql=package_sql)
    assert output_path.read_bytes() == before


def test_user_object_requiring_a_newer_storage_format_is_rejected(output_path):
    execute_sql(output_path, "create table mine as select 1::variant as anything")
    with pytest.raises(BadInputError, match=r"DuckDB 1\.4"):
        rebuild_database(output_path)
    assert execute_sql(output_path, "select count(*) from mine") == [(1,)]


def test_publish_drops_views_of_uncopied_relations(output_path, tmp_path):
    execute_sql(
        tmp_path / "shop.duckdb",
        f"""
        create table events as select 1 as id; copy events to '{tmp_path}/events.csv';
        create schema marts; create table marts.churnline__run_info as select 1 as id;
        create view marts.churnline__scores as from shop.marts.churnline__run_info;
        create view marts.stg_churnline__events as from shop.main.events;
        create view marts.int_churnline__activity as from shop.marts.stg_churnline__events;
        create view marts.stg_churnline__suppress as from '{tmp_path}/events.csv';
        """,
    )
    for _ in range(2):
        publish_database(tmp_path / "shop.duckdb", None, output_path)
    views = Database(output_path).fetch_column(
        "select view_name from duckdb_views() where not internal"
    )
    assert views == ["churnline__scores"]
