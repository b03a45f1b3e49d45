{{ config(enabled=churnline.has_scores()) }}

{% set priced = ref('int_churnline__priced_contacts') %}

with plan_steps as (
    select * from {{ ref('int_churnline__plan_steps') }}
),

-- Capacities per owner are nested in the overall capacity, so taking the best of each owner first is optimal.
eligible as (
    select * from {{ priced }}
    where score >= min_recall_cutoff or score >= min_precision_cutoff and is_profitable
    {% if churnline.has_owner_column() %}
        window by_priority as (
            partition by scenario, owner order by priority desc, score desc, tie_break_hash asc rows unbounded preceding
        )
        qualify
            coalesce({{ churnline.count_earlier_contacts("arm = 'contact'", 'by_priority') }} < owner_capacity, true)
    {% endif %}
),

-- tie_break_hash orders equal scores, so that a capacity of 500 selects exactly 500 contacts.
ranked as (
    select
        *,
        row_number() over by_priority as rank,
        {{ churnline.count_earlier_contacts("arm = 'contact'", 'by_priority') }} as contacts_before,
        avg(probability) over by_priority as mean_probability
    from eligible
    window by_priority as (
        partition by scenario order by priority desc, score desc, tie_break_hash asc rows unbounded preceding
    )
),

-- Each customer in a plan gets the offer of their last affordable step.
planned as (
    select plan, tie_break_hash, max_by(offer_index, step) as offer_index
    from plan_steps
    where is_affordable
    group by plan, tie_break_hash
),

lists as (
    select * from ranked
    where
        coalesce(contacts_before < capacity, true)
        and (coalesce(mean_probability >= min_mean_probability, true) or score >= min_recall_cutoff)
    union all by name
    select
        * replace (plan as scenario),
        row_number() over (partition by plan order by priority desc, score desc, tie_break_hash asc) as rank
    from {{ priced }}
    inner join planned using (plan, tie_break_hash, offer_index)
)

select
    scenario,
    rank,
    customer_id,
    tie_break_hash,
    list_date,
    offer,
    score,
    probability,
    value_at_stake,
    saving,
    unit_spend,
    save_rate,
    save_rate_error,
    pricing_scenario != offer or contact_by = 'uplift' as is_measured,
    (saving + unit_spend) * (1 - probability) * error as base_rate_error,
    arm,
    owner,
    owner_capacity,
    contact_deadline
from lists
