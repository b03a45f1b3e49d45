{{ config(enabled=churnline.has_scores()) }}

{% set changes = ref('int_churnline__list_changes') if churnline.keeps_history() %}

-- Materialized as a table, so that a build stopped by fail_on leaves the previous list unchanged.
{% if churnline.has_fail_on_gate() %}
-- depends_on: {{ ref('int_churnline__fail_on_gate') }}
{% endif %}
with contacts as (
    select * from {{ ref('int_churnline__selected_contacts') }}
),

reasons as (
    select
        customer_id,
        concat_ws(
            '; ', max(if(rank = 1, reason, null)), max(if(rank = 2, reason, null)), max(if(rank = 3, reason, null))
        ) as reasons
    from {{ ref('churnline__reasons') }}
    group by customer_id
)

select
    contacts.scenario,
    contacts.rank,
    contacts.customer_id,
    contacts.score,
    contacts.probability,
    contacts.value_at_stake as customer_value,
    contacts.saving as expected_saving,
    contacts.arm,
    contacts.list_date as prediction_date,
    contacts.offer,
    reasons.reasons,
    {% for name in ['is_new', 'has_risen'] %}
        {{ 'changes.' ~ name if churnline.keeps_history() else 'null::boolean' }} as {{ name }},
    {% endfor %}
    contacts.owner,
    contacts.contact_deadline
from contacts
left join reasons on contacts.customer_id = reasons.customer_id
{% if churnline.keeps_history() %}
    left join {{ changes }} as changes
        on contacts.scenario = changes.scenario and contacts.customer_id = changes.customer_id
{% endif %}
order by contacts.scenario, contacts.rank
