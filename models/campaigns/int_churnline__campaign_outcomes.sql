{{ config(enabled=churnline.has_campaigns()) }}

{% set find_outcomes = ref('int_churnline__find_outcomes') %}
{#- With events, a customer is settled by returning in the label window, and otherwise by leaving. #}
{% set is_settled = 'settled_on is not null and ' ~ ('not ' if churnline.get_input_mode() == 'events') ~ 'has_left' %}

with campaign_rows as (  -- noqa: ST03
    select
        churnline_row_id as row_id,
        customer_id,
        prediction_date,
        churnline_label_from as label_from,
        churnline_label_until as label_until,
        is_churned
    from {{ ref('stg_churnline__campaigns') }}
),

outcomes as (
    select *, nullif(outcome, 'not_covered') in ('churned', 'left_in_blackout') as has_left
    from {{ churnline.call_table_macro(find_outcomes, 'campaign_rows') }}
)

-- Intention to treat: every listed customer counts, including those who churned in the gap window.
select
    row_id,
    coalesce(outcomes.is_churned, if(is_closed, has_left, null)) as is_churned,
    -- A stop on an unknown day has no outcome, and will never have one.
    coalesce(outcomes.is_churned is not null or is_closed and outcome is not null, false) as is_final,
    coalesce(outcomes.is_churned, if(is_closed or {{ is_settled }}, has_left, null)) as is_churned_so_far
from outcomes
