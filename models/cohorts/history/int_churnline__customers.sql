{{ config(enabled=churnline.has_features()) }}

{% if churnline.has_event_files() %}
-- depends_on: {{ ref('stg_churnline__event_overlap') }}
{% endif %}
with ids as (
    {% for input, model in {
        'customers': 'stg_churnline__labelled_rows',
        'panel': 'stg_churnline__labelled_rows',
        'subscriptions': 'stg_churnline__subscriptions',
        'events': 'stg_churnline__event_ids',
    }.items() if churnline.has_input(input) %}
        {{ 'union all' if not loop.first }}
        select customer_id from {{ ref(model) }}
    {% endfor %}
)

select
    customer_id,
    (row_number() over (order by customer_id))::integer as customer_key
from ids
where customer_id is not null
group by customer_id
