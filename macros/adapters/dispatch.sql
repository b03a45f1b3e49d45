{#
    SQL that differs between DuckDB and Spark. duckdb.sql and spark.sql implement each dispatched macro.
    User-supplied text enters SQL only through quote_literal and quote_identifier, which prevents SQL injection.
#}

{% macro quote_literal(value) -%}
    {{ return('null' if value is none else adapter.dispatch('quote_text', 'churnline')(value | string)) }}
{%- endmacro %}


{% macro quote_identifier(name) -%}
    {{ return(adapter.dispatch('quote_name', 'churnline')(name)) }}
{%- endmacro %}


{# Formats `message`, collapsing its whitespace. Each extra argument is SQL that fills a {} placeholder. #}
{% macro format_message(message) -%}
    {{ return(adapter.dispatch('format_message', 'churnline')(message.split() | join(' '), varargs)) }}
{%- endmacro %}


{# Each keyword argument maps a field name to its SQL expression. #}
{% macro build_struct() -%}
    {{ return(adapter.dispatch('build_struct', 'churnline')(kwargs)) }}
{%- endmacro %}


{% macro build_error_call(text) -%}
    {{ return(adapter.dispatch('build_error_call', 'churnline')(text)) }}
{%- endmacro %}


{# Each column's name and type, with types mapped to DuckDB type names. #}
{% macro list_columns(relation) -%}
    {{ return(adapter.dispatch('list_columns', 'churnline')(churnline.fetch_rows('describe select * from ' ~ relation))) }}
{%- endmacro %}


{# Whether the whole text matches a regular expression. #}
{% macro matches_regex(text, pattern) -%}
    {{ return(adapter.dispatch('matches_regex', 'churnline')(text, pattern)) }}
{%- endmacro %}


{% macro replace_regex(text, pattern, replacement) -%}
    {{ return(adapter.dispatch('replace_regex', 'churnline')(text, churnline.quote_literal(pattern), replacement)) }}
{%- endmacro %}


{# Strips leading and trailing Unicode space characters. #}
{% macro trim_whitespace(text) -%}
    {{ return(adapter.dispatch('trim_whitespace', 'churnline')(text)) }}
{%- endmacro %}


{# Unicode NFC normalization, which composes combining accents. #}
{% macro normalize_nfc(text) -%}
    {{ return(adapter.dispatch('normalize_nfc', 'churnline')(text)) }}
{%- endmacro %}


{# Casts text such as -1.5e3 to a double, or to NULL if it is invalid. #}
{% macro try_cast_number(text) -%}
    {{ return(adapter.dispatch('try_cast_number', 'churnline')(text)) }}
{%- endmacro %}


{# Converts `instant` to local time in time_zone. #}
{% macro to_local_time(instant) -%}
    {{ return(adapter.dispatch('to_local_time', 'churnline')(instant, churnline.quote_literal(churnline.get_setting('time_zone')))) }}
{%- endmacro %}


{# Parses `text` with the first matching strptime format in `formats`, or returns NULL. #}
{% macro try_parse_time(text, formats) -%}
    {{ return(adapter.dispatch('try_parse_time', 'churnline')(text, formats)) }}
{%- endmacro %}


{# Converts Unix time in seconds to an instant. #}
{% macro epoch_to_timestamp(seconds) -%}
    {{ return(adapter.dispatch('epoch_to_timestamp', 'churnline')(seconds)) }}
{%- endmacro %}


{# The SQL timestamp type for `kind`: 'instant' (with time zone) or 'local' (without). #}
{% macro get_timestamp_type(kind) -%}
    {{ return(adapter.dispatch('get_timestamp_types', 'churnline')()[kind]) }}
{%- endmacro %}


{# The number of seconds between two local times. #}
{% macro count_seconds(earlier, later) -%}
    {{ return(adapter.dispatch('count_seconds', 'churnline')(earlier, later)) }}
{%- endmacro %}


{# The value at `path`, a list of keys, as text. NULL if there is none, or if `text` is not JSON. #}
{% macro extract_json(text, path) -%}
    {{ return(adapter.dispatch('extract_json', 'churnline')(text, churnline.quote_literal((['$'] + path) | join('.')))) }}
{%- endmacro %}


{# Repeats a row for each element of a JSON array. An empty array gives one NULL. #}
{% macro unnest_json_array(text) -%}
    {{ return(adapter.dispatch('unnest_json_array', 'churnline')(text)) }}
{%- endmacro %}


{# Repeats a row for each integer in [0, `stop`). #}
{% macro unnest_range(stop) -%}
    {{ return(adapter.dispatch('unnest_range', 'churnline')(stop)) }}
{%- endmacro %}


{# Unpivots `columns` of `relation` into rows of `cell` (as text) and zero-based `column_index`. #}
{% macro unpivot_columns(relation, columns) -%}
    {%- set cells = columns | map(attribute='sql') | join('::string, ') ~ '::string' -%}
    (select {{ adapter.dispatch('unnest_with_index', 'churnline')(cells, columns | length) }} from {{ relation }}) as unpivoted
{%- endmacro %}


{# A unique number per row. It equals the row's position only on DuckDB. #}
{% macro generate_row_number() -%}
    {{ return(adapter.dispatch('generate_row_number', 'churnline')()) }}
{%- endmacro %}


{# A seeded hash of `value`, for cases where get_shuffle_key is too slow. It differs between engines. #}
{% macro hash_with_seed(value) -%}
    {{ return(adapter.dispatch('hash_with_seed', 'churnline')(value, churnline.get_setting('random_seed') | int)) }}
{%- endmacro %}


{# A post-hook that runs after the table is committed. dbt-spark skips hooks created by after_commit. #}
{% macro after_build(sql) -%}
    {{ return(in_transaction(sql) if churnline.is_spark() else after_commit(sql)) }}
{%- endmacro %}


{% macro is_spark() -%}
    {{ return(target.type == 'spark') }}
{%- endmacro %}
