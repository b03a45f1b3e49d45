{# Some models query the data at compile time. dbt also compiles them when that data does not exist. #}

{# The first row of `sql`, or an empty dict if there is none or introspection is unavailable. #}
{% macro fetch_first_row(sql) -%}
    {{ return(churnline.fetch_rows(sql) | first | default({}, true)) }}
{%- endmacro %}


{% macro fetch_rows(sql) -%}
    {{ return(run_query(sql).rows | list if churnline.can_introspect() else []) }}
{%- endmacro %}


{% macro is_compile_only() -%}
    {{ return(flags.WHICH in ['compile', 'generate']) }}
{%- endmacro %}


{% macro is_empty_run() -%}
    {{ return(invocation_args_dict.get('empty') is true) }}
{%- endmacro %}


{# --empty does not filter a Python model's refs. Those models detect it from an empty settings table. #}
{% macro clear_if_empty_run() -%}
    {{ 'delete from ' ~ this if churnline.is_empty_run() and not churnline.is_spark() }}
{%- endmacro %}


{# `dbt compile` and `dbt docs generate` introspect only if a non-empty build has created the model's parents. #}
{% macro can_introspect() -%}
    {% if not execute or not churnline.is_compile_only() %}
        {{ return(execute) }}
    {% endif %}
    {% for parent in model.depends_on.nodes if parent in graph.nodes %}
        {% set node = graph.nodes[parent] %}
        {% if not adapter.get_relation(node.database, node.schema, node.alias) %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {% set log = churnline.get_build_log_relation() %}
    {{ return(load_relation(log) is not none and run_query('select 1 from ' ~ log ~ ' where is_empty').rows | length == 0) }}
{%- endmacro %}


{# Body of a public relation whose analysis is disabled: its declared columns, with no rows. #}
{% macro select_no_rows() -%}
    select
        {%- for column in model.columns.values() %}
        null::{{ column.data_type }} as {{ column.name }}{{ ',' if not loop.last }}
        {%- endfor %}
    where false
{%- endmacro %}
