{{ config(enabled=churnline.has_scores()) }}

-- Power analysis for a two-proportion z-test: two-sided, 5% significance, 80% power.
{% set z_squared = (churnline.get_z_95() + 0.8416212335729143) ** 2 %}

with lists as (
    select
        scenario,
        count(*) as list_size,
        count(*) filter (where arm = 'contact') as contacts,
        list_size - contacts as holdouts,
        avg(probability) as risk,
        round(weighted_avg(save_rate, probability), 12) as save_rate,
        avg(saving) as mean_saving,
        coalesce(sum(saving) filter (where arm = 'holdout'), 0) as holdout_cost
    from {{ ref('int_churnline__selected_contacts') }}
    group by scenario
),

-- detectable_churn_reduction and holdouts_needed are quadratic roots of
-- effect ** 2 = z ** 2 * (control_variance / holdouts + treated_variance / contacts).
-- reduction_term and holdout_term are the negated linear coefficients.
terms as (
    select
        lists.*,
        risk * (1 - risk) as control_variance,
        risk * (1 - save_rate) * (1 - risk * (1 - save_rate)) as treated_variance,
        nullif((risk * save_rate) ** 2 / {{ z_squared }}, 0) as max_variance,
        {{ z_squared }} / nullif(contacts, 0) as per_contact,
        {{ z_squared }} / nullif(holdouts, 0) as per_holdout,
        per_contact * (2 * risk - 1) as reduction_term,
        max_variance * list_size + control_variance - treated_variance as holdout_term,
        holdout_term ** 2 - 4 * max_variance * control_variance * list_size as discriminant
    from lists
)

select
    scenario,
    contacts,
    holdouts,
    risk as expected_churn_rate,
    (
        reduction_term
        + sqrt(reduction_term ** 2 + 4 * (1 + per_contact) * control_variance * (per_contact + per_holdout))
    )
    / (2 + 2 * per_contact) as detectable_churn_reduction,
    detectable_churn_reduction / risk as detectable_save_rate,
    save_rate as assumed_save_rate,
    if(
        (sqrt(control_variance) + sqrt(treated_variance)) ** 2 <= max_variance * list_size,
        ceil((holdout_term - sqrt(greatest(discriminant, 0))) / (2 * max_variance)), null
    )::bigint as holdouts_needed,
    ceil((control_variance / nullif(holdouts, 0) + treated_variance / nullif(contacts, 0)) / max_variance)
        as campaigns_needed,
    holdout_cost,
    holdouts_needed * mean_saving as needed_holdout_cost
from terms
order by scenario
