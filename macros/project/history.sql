{#
    Predictions of past runs. The CLI stores them in Parquet files. Plain dbt stores them in a table that is not a
    model, so that rebuilds do not drop it.
#}

{% macro get_history_format() -%}
    {{ return(1) }}
{%- endmacro %}


{% macro get_history_relation() -%}
    {{ return(churnline.get_sibling_relation('churnline__run_info', 'churnline_history')) }}
{%- endmacro %}


{# All stored history rows, or an empty relation before the first run. #}
{% macro get_history_source() -%}
    {%- if var.has_var('churnline_history_files') and var('churnline_history_files') -%}
        read_parquet({{ churnline.quote_list(var('churnline_history_files')) }}, hive_partitioning = false)
    {%- elif execute and not var.has_var('churnline_history_files') and load_relation(churnline.get_history_relation()) -%}
        {{ churnline.get_history_relation() }}
    {%- else -%}
        (
            select
                0 as format, '' as run_id, null::date as prediction_date, '' as customer_id, '' as scenario, 0e0 as score,
                0e0 as probability, '' as offer, '' as arm, 0e0 as expected_saving, 0e0 as outlay, true as is_sampled,
                '{}' as details
            where false
        )
    {%- endif -%}
{%- endmacro %}


{# Post-hook. A single insert appends the whole run, so it is atomic if the process is killed. #}
{% macro append_run_to_history() -%}
    {% if execute and not var.has_var('churnline_history_files') and not churnline.is_empty_run() %}
        {% set table = churnline.get_history_relation() %}
        create table if not exists {{ table }} as select * from {{ this }} limit 0;
        insert into {{ table }} select * from {{ this }}
        where run_id not in (select run_id from {{ table }} where details is not null)
    {% endif %}
{%- endmacro %}


{# dbt run-operation churnline.forget --args '{customer_ids: [c17]}' #}
{% macro forget(customer_ids) -%}
    {% set ids = churnline.quote_list([customer_ids] if customer_ids is string or customer_ids is number else customer_ids) %}
    {% set unmatched = churnline.fetch_rows(
        'select unnest(' ~ ids ~ ') as id except select customer_id from ' ~ churnline.get_history_source()
    ) %}
    {{ churnline.delete_from_history('list_contains(' ~ ids ~ ', customer_id)') }}
    {% do log('No run contains these ids: ' ~ unmatched | join(', ', 'id') ~ '.', info=true) if unmatched %}
    {% do log(
        'Your inputs, churnline_launches and the models were not modified. Remove the customers from the inputs before'
        ~ ' you build again, or that build records them again.', info=true
    ) %}
{%- endmacro %}


{# dbt run-operation churnline.prune --args '{keep: 52}' #}
{% macro prune(keep) -%}
    {% if keep | int < 1 %}
        {{ churnline.raise_error('keep is ' ~ keep ~ '. It must be a positive integer.') }}
    {% endif %}
    {% set past_runs = churnline.get_sibling_relation('stg_churnline__settings', 'stg_churnline__past_runs') %}
    {% set condition %}
        run_id not in (
            with launched as (
                select churnline_run_id as run_id
                from (from {{ churnline.launches() }} union all by name from {{ churnline.select_no_launches() }})
                {% if load_relation(past_runs) %}
                    union select run_id from {{ past_runs }} where is_launched
                {% endif %}
            )

            select run_id from launched where run_id is not null
            union (
                select max_by(run_id, ((run_id in (from launched)) is true, run_id)) from {{ churnline.get_history_relation() }}
                group by prediction_date order by prediction_date desc limit {{ keep | int }}
            )
        )
    {% endset %}
    {{ churnline.delete_from_history(condition) }}
{%- endmacro %}


{% macro delete_from_history(condition) -%}
    {% set table = churnline.get_history_relation() %}
    {% if not load_relation(table) %}
        {{ churnline.raise_error('There is no ' ~ table ~ '. Build once with the var churnline_history.') }}
    {% endif %}
    {% call statement('delete', fetch_result=true) %}
        delete from {{ table }} where {{ condition }}
    {% endcall %}
    {% do adapter.commit() %}
    {% do log('Removed ' ~ churnline.format_count(load_result('delete').table.rows[0][0], 'row') ~ ' from ' ~ table ~ '.', info=true) %}
{%- endmacro %}


{% macro select_run_id(run_info) -%}
    (select strftime(built_at, '%Y%m%dT%H%M%S%f') from {{ run_info }})
{%- endmacro %}
