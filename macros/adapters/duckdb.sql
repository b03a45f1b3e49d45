{# DuckDB implementations of the macros in dispatch.sql. #}

{% macro default__quote_text(text) -%}
    {{ return("'" ~ text.replace("'", "''") ~ "'") }}
{%- endmacro %}


{% macro default__quote_name(name) -%}
    {{ return('"' ~ name.replace('"', '""') ~ '"') }}
{%- endmacro %}


{% macro default__format_message(message, values) -%}
    format({{ churnline.quote_literal(message) }}{% for value in values %}, {{ value }}{% endfor %})
{%- endmacro %}


{% macro default__build_struct(fields) -%}
    struct_pack({% for name, sql in fields.items() %}{{ name }} := {{ sql }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro default__build_error_call(text) -%}
    error({{ text }})
{%- endmacro %}


{% macro default__list_columns(describe_rows) -%}
    {% set columns = [] %}
    {% for row in describe_rows %}
        {% do columns.append({'name': row.column_name | string, 'type': row.column_type}) %}
    {% endfor %}
    {{ return(columns) }}
{%- endmacro %}


{% macro default__matches_regex(text, pattern) -%}
    regexp_full_match({{ text }}, {{ churnline.quote_literal(pattern) }})
{%- endmacro %}


{% macro default__replace_regex(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ pattern }}, '{{ replacement }}', 'g')
{%- endmacro %}


{% macro default__trim_whitespace(text) -%}
    trim({{ text }})
{%- endmacro %}


{% macro default__normalize_nfc(text) -%}
    nfc_normalize({{ text }})
{%- endmacro %}


{% macro default__try_cast_number(text) -%}
    try_cast({{ text }} as double)
{%- endmacro %}


{% macro default__to_local_time(instant, zone) -%}
    timezone({{ zone }}, {{ instant }})
{%- endmacro %}


{% macro default__try_parse_time(text, formats) -%}
    try_strptime({{ text }}, {{ churnline.quote_list(formats) }})
{%- endmacro %}


{% macro default__epoch_to_timestamp(seconds) -%}
    to_timestamp({{ seconds }})
{%- endmacro %}


{% macro default__get_timestamp_types() -%}
    {{ return({'instant': 'timestamptz', 'local': 'timestamp'}) }}
{%- endmacro %}


{% macro default__count_seconds(earlier, later) -%}
    date_diff('second', {{ earlier }}, {{ later }})
{%- endmacro %}


{% macro default__extract_json(text, path) -%}
    json_extract_string(try_cast({{ text }} as json), {{ path }})
{%- endmacro %}


{% macro default__unnest_json_array(text) -%}
    unnest(coalesce(nullif(json_extract_string(try_cast({{ text }} as json), '$[*]'), []), [null]))
{%- endmacro %}


{% macro default__unnest_range(stop) -%}
    unnest(range({{ stop }}))
{%- endmacro %}


{% macro default__unnest_with_index(cells, count) -%}
    unnest(range({{ count }})) as column_index, unnest([{{ cells }}]) as cell
{%- endmacro %}


{% macro default__generate_row_number() -%}
    row_number() over ()
{%- endmacro %}


{% macro default__hash_with_seed(value, seed) -%}
    hash(xor(hash({{ value }}), {{ seed }}))
{%- endmacro %}
