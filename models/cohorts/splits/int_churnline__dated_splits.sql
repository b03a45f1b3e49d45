{{ config(materialized='view', enabled=churnline.has_dates()) }}

{% set customers = ref('int_churnline__customers') if churnline.is_setting_true('separate_customers') %}

-- depends_on: {{ ref('int_churnline__customers') }}
with members as (
    select * from {{ ref('int_churnline__members') }}
),

dates as (
    select * from {{ ref('int_churnline__split_dates') }}
)

select
    members.customer_key,
    members.prediction_date,
    members.is_churned,
    members.closes_on,
    null::string as group_key,
    dates.date_index,
    dates.is_in_live_window,
    dates.is_fully_scored,
    case
        when members.status in ('labelled', 'window_open') and not dates.is_covered then 'not_covered'
        when members.status in ('labelled', 'train') and dates.is_too_old then 'too_old'
        when members.status != 'labelled' then members.status
        -- Purge labels that were still open on the test date: a model fitted on that date could not have used them.
        when not dates.is_test_date and not dates.is_closed_by_test_date then 'purged'
        {% if churnline.is_setting_true('separate_customers') %}
            when ({{ churnline.is_in_sample('customers.customer_id', 'test', 0.2) }}) != dates.is_test_date
                then 'kept_apart'
        {% endif %}
        when dates.is_test_date then 'test'
        else 'train'
    end as status,
    members.status in ('train', 'validation', 'test') as is_split_given
from members
inner join dates on members.prediction_date = dates.prediction_date
{% if churnline.is_setting_true('separate_customers') %}
    inner join {{ customers }} as customers on members.customer_key = customers.customer_key
{% endif %}
where members.is_member
