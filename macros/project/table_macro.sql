{# Replaces dbt-duckdb's table_function, which fails under persist_docs because it treats the macro as a view. #}
{% materialization churnline_table_macro, adapter='duckdb' %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') -%}
        create or replace macro {{ this }}({{ config.get('meta').parameters | join(', ') }}) as table ({{ sql }})
    {%- endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': []}) }}
{% endmaterialization %}


{# A call of the table macro `relation`. render() omits the row filter that --empty adds to a ref(). #}
{% macro call_table_macro(relation, argument) -%}
    {{ relation.include(database=false).render() }}({{ churnline.quote_literal(argument) }})
{%- endmacro %}
