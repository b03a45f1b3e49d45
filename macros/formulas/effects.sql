{#
    Treatment effect of contact, grouped by `by`, with 95% intervals. `strata` holds rows of
    int_churnline__campaign_strata. Arms are compared only within a campaign and pooled with Mantel-Haenszel
    weights, since the churn rate and the holdout share differ between campaigns.

    The effect on those reached is the Wald instrumental-variable estimate, over the strata that have a call log: the
    difference in churn between the arms, divided by their difference in reach.
#}
{% macro estimate_treatment_effects(strata, by, with_uptake=false) -%}
    {%- set z = churnline.get_z_95() -%}
    with weighted as (
        select
            *,
            treated * controls / (treated + controls) as weight,
            if(reach_rate is null, null, weight) as log_weight
        from {{ strata }}
    ),

    rates as (
        select
            {{ by }},
            count(distinct campaign) as campaigns,
            sum(treated)::bigint as treated_customers,
            sum(controls)::bigint as control_customers,
            weighted_avg(treated_rate, weight) as p1,
            weighted_avg(control_rate, weight) as p0,
            -- Agresti-Caffo adjusted rates, which prevent overconfident intervals for a small arm.
            if(sum(treated) < 1000, (p1 * sum(treated) + 1) / (sum(treated) + 2), p1) as c1,
            if(sum(controls) < 1000, (p0 * sum(controls) + 1) / (sum(controls) + 2), p0) as c0,
            sum(weight ** 2 * treated_variance) / sum(weight) ** 2 as v1,
            sum(weight ** 2 * control_variance) / sum(weight) ** 2 as v0,
            sum(treated * net_per_contact) as net,
            sqrt(sum(treated ** 2 * net_variance)) as net_error,
            sum(log_weight * attempt_rate) / sum(log_weight) as attempted_share,
            sum(log_weight * reach_rate) / sum(log_weight) as reached_share,
            sum(log_weight * reach_difference) / sum(log_weight) as uptake,
            sum(log_weight * (control_rate - treated_rate)) / sum(log_weight) as logged_reduction,
            sum(log_weight ** 2 * (treated_variance + control_variance)) / sum(log_weight) ** 2 as logged_variance,
            sum(log_weight ** 2 * reach_variance) / sum(log_weight) ** 2 as uptake_variance,
            sum(log_weight ** 2 * reach_covariance) / sum(log_weight) ** 2 as covariance
        from weighted
        group by {{ by }}
    ),

    -- Fieller's interval for p1 / p0. It contains 1 exactly when the interval of the difference contains 0.
    ratios as (
        select
            *,
            if(c0 ** 2 > {{ z ** 2 }} * v0, c0 ** 2 - {{ z ** 2 }} * v0, null) as scale,
            sqrt(greatest((c1 * c0) ** 2 - scale * (c1 ** 2 - {{ z ** 2 }} * v1), 0)) as root_discriminant,
            -- The same for logged_reduction / uptake, whose terms are correlated if reachable customers are safer.
            logged_reduction + (c0 - c1) - (p0 - p1) as adjusted_reduction,
            if(uptake > {{ z }} * sqrt(uptake_variance), uptake ** 2 - {{ z ** 2 }} * uptake_variance, null) as uptake_scale,
            adjusted_reduction * uptake - {{ z ** 2 }} * covariance as centre,
            sqrt(greatest(centre ** 2 - uptake_scale * (adjusted_reduction ** 2 - {{ z ** 2 }} * logged_variance), 0))
                as half_width
        from rates
    )

    select
        {{ by }},
        campaigns,
        treated_customers,
        control_customers,
        p1 as treated_churn_rate,
        p0 as control_churn_rate,
        p0 - p1 as churn_reduction,
        c0 - c1 - {{ z }} * sqrt(v0 + v1) as churn_reduction_low,
        c0 - c1 + {{ z }} * sqrt(v0 + v1) as churn_reduction_high,
        churn_reduction_low <= 0 and churn_reduction_high >= 0 as is_inconclusive,
        churn_reduction / nullif(p0, 0) as save_rate,
        1 - (c1 * c0 + root_discriminant) / scale as save_rate_low,
        1 - greatest(c1 * c0 - root_discriminant, 0) / scale as save_rate_high,
        net as net_saving,
        net - {{ z }} * net_error as net_saving_low,
        net + {{ z }} * net_error as net_saving_high,
        reached_share as reach_rate,
        if(uptake_scale is null, null, logged_reduction / uptake) as churn_reduction_reached,
        (centre - half_width) / uptake_scale as churn_reduction_reached_low,
        (centre + half_width) / uptake_scale as churn_reduction_reached_high
        {{- ', attempted_share as attempt_rate, if(uptake_scale is null, null, uptake) as uptake' if with_uptake }}
    from ratios
{%- endmacro %}
