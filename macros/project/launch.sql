{# Launched campaigns are stored in a table that is not a model, so that rebuilds do not drop it. #}

{% macro get_launches_relation() -%}
    {{ return(churnline.get_sibling_relation('churnline__run_info', 'churnline_launches')) }}
{%- endmacro %}


{# Value for the var churnline_campaigns. Before the first launch, it is an empty relation. #}
{% macro launches() -%}
    {%- if execute and load_relation(churnline.get_launches_relation()) -%}
        {{ churnline.get_launches_relation() }}
    {%- else -%}
        {{ churnline.select_no_launches() }}
    {%- endif -%}
{%- endmacro %}


{% macro select_no_launches() -%}
    (
        select
            '' as campaign, '' as list_scenario, '' as customer_id, null::date as prediction_date, '' as arm,
            0e0 as probability, '' as model_id, '' as scenario, 0e0 as customer_value, 0e0 as contact_cost,
            0e0 as incentive_cost, 0e0 as holdout_share, null::date as label_from, null::date as label_until,
            '' as reasons, '' as owner, null::date as contact_deadline, 0e0 as expected_saving, '' as churnline_run_id
        where false
    )
{%- endmacro %}


{# dbt run-operation churnline.launch --args '{name: january, scenario: call}' #}
{% macro launch(name, scenario) -%}
    {% set table, rows = churnline.get_launches_relation(), ref('churnline__launch_rows') %}
    {% set status = ref('churnline__build_status') %}
    {% if not load_relation(status) or churnline.fetch_first_row('select 1 from ' ~ status ~ ' where not is_current') %}
        {{ churnline.raise_error(
            'The last build did not create every relation; see churnline__build_status. Build them all first.'
        ) }}
    {% endif %}

    {% set launched = churnline.list_campaigns(table) %}
    {% set built = churnline.list_campaigns(churnline.get_sibling_relation('churnline__run_info', 'churnline__campaigns'))
        + churnline.list_campaigns(ref('stg_churnline__launches'), 'churnline_campaign') %}
    {% if name | string in launched + built %}
        {{ churnline.raise_error('Campaign ' ~ name ~ ' exists, and is never replaced. Choose a new name.') }}
    {% endif %}
    {% for campaign in launched if campaign not in built %}
        {{ churnline.raise_error(
            'This list was built without campaign ' ~ campaign ~ ', so it does not exclude that campaign\'s customers.'
            ~ ' Build again.'
        ) }}
    {% endfor %}

    {% set sizes = churnline.fetch_first_row(
        'select contacts, holdouts from ' ~ ref('churnline__forecast') ~ ' where scenario = ' ~ churnline.quote_literal(scenario)
    ) %}
    {% if not sizes or not sizes.contacts %}
        {{ churnline.raise_error(
            'Scenario ' ~ scenario ~ ' lists no live customer to contact. See churnline__forecast.'
        ) }}
    {% endif %}

    {% set snapshot_sql %}
        select {{ churnline.quote_literal(name) }} as campaign, *, {{ churnline.select_run_id(ref('churnline__run_info')) }} as churnline_run_id
        from {{ rows }}
        where list_scenario = {{ churnline.quote_literal(scenario) }}
    {% endset %}
    {# Feature columns vary between launches, so the table is recreated with the union of all columns. #}
    {% call statement('launch') %}
        create or replace table {{ table }} as
        {{ 'select * from ' ~ table ~ ' union all by name' if load_relation(table) }}
        {{ snapshot_sql }}
    {% endcall %}
    {% do adapter.commit() %}
    {% do log(
        'Launched ' ~ name ~ ' in ' ~ table ~ ': ' ~ sizes.contacts ~ ' to contact and ' ~ sizes.holdouts ~ ' held out.',
        info=true
    ) %}
{%- endmacro %}


{% macro list_campaigns(relation, column='campaign') -%}
    {% set rows = churnline.fetch_rows('select distinct ' ~ column ~ ' as campaign from ' ~ relation) if load_relation(relation) else [] %}
    {{ return(rows | map(attribute='campaign') | map('string') | list) }}
{%- endmacro %}
