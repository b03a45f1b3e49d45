{{ config(enabled=churnline.reads_launches()) }}

{% set relation = var('churnline_launches') if churnline.is_input_set('launches') else churnline.launches() %}

-- depends_on: {{ ref('stg_churnline__settings') }}
-- The empty branch supplies the columns that the files of earlier releases lack.
with launches as (
    select * from {{ relation }}
    union all by name
    select * from {{ churnline.select_no_launches() }}
)

select
    customer_id,
    prediction_date,
    {% for name in [
        'campaign', 'scenario', 'list_scenario', 'arm', 'probability', 'contact_cost', 'incentive_cost',
        'holdout_share', 'label_from', 'label_until', 'reasons', 'owner', 'contact_deadline', 'expected_saving',
    ] %}
        {{ name }} as churnline_{{ name }},
    {% endfor %}
    {% for feature in churnline.list_feature_columns(relation) if feature.name not in churnline.list_launch_columns() %}
        {{ 'null::varchar as ' if churnline.is_listed(feature.name, 'exclude_columns') }}{{ feature.sql }},
    {% endfor %}
    customer_value as churnline_value,
    churnline_run_id,
    true as churnline_is_launched,
    '' as churnline_stratum,
    arm = 'holdout' as churnline_is_control
from launches
