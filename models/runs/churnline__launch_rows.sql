{{ config(materialized='view', enabled=churnline.has_scores()) }}

{% set customers = ref('int_churnline__customers') if churnline.has_features() %}
{% set model_rows = ref('int_churnline__model_rows') if churnline.has_features() %}
{% set reserved_names = [] %}
{% for name in churnline.list_launch_columns() + [churnline.get_setting('label_column')] %}
    {% do reserved_names.append(churnline.normalize_name(name)) %}
{% endfor %}

with contacts as (
    select * from {{ ref('churnline__contact_list') }}
),

run_info as (
    select * from {{ ref('churnline__run_info') }}
),

live_customers as (
    select * from {{ ref('int_churnline__live_customers') }}
),

cost_parameters as (
    -- A measured scenario has the same offer as its assumed scenario, so their campaigns are pooled.
    select scenario as offer, save_rate, {{ churnline.select_cost_parameters('scenarios') }}
    from {{ ref('churnline__scenarios') }} as scenarios
),

{% if model_rows %}
    features as (
        select * from {{ model_rows }}
        where split = 'live'
        -- OFFSET 0 is an optimization barrier: inlined into the joins, hundreds of computed columns take DuckDB
        -- minutes to plan. The DuckDB 1.4 storage format cannot store a MATERIALIZED hint.
        offset 0  -- noqa: AM09
    ),
{% endif %}

live as (
    select max(list_date) as list_date from live_customers
)

select
    contacts.scenario as list_scenario,
    contacts.customer_id,
    live.list_date as prediction_date,
    contacts.arm,
    contacts.score,
    contacts.probability,
    run_info.model_id,
    cost_parameters.offer as scenario,
    case when cost_parameters.save_rate is null then cost_parameters.customer_value else contacts.customer_value end
        as customer_value,
    cost_parameters.contact_cost,
    cost_parameters.incentive_cost,
    run_info.holdout_share,
    live.list_date + run_info.gap_days + 1 as label_from,
    label_from + run_info.label_days as label_until,
    contacts.reasons,
    {% for feature in (churnline.list_feature_columns(model_rows) if model_rows else [])
        if churnline.normalize_name(feature.name) not in reserved_names %}
        features.{{ feature.sql }},
    {% endfor %}
    contacts.owner,
    contacts.contact_deadline,
    contacts.expected_saving
from contacts
inner join cost_parameters on contacts.offer = cost_parameters.offer
cross join live
cross join run_info
{% if model_rows %}
    inner join {{ customers }} as customers on contacts.customer_id = customers.customer_id
    inner join features
        on
            customers.customer_key = features.churnline_customer_key
            and coalesce(live.list_date = features.prediction_date, true)
{% endif %}
