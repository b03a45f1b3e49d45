{{ config(enabled=churnline.fits_model()) }}

with candidates as (
    select * from {{ ref('int_churnline__candidate_counts') }}
),

chosen as (
    select * from {{ ref('churnline__algorithms') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

counts as (
    select
        candidates.resampling != 'none' as is_resampled,
        candidates.cutoff,
        {{ churnline.select_count_columns('candidates') }}
    from candidates
    inner join chosen on candidates.algorithm = chosen.algorithm
    where chosen.is_chosen and chosen.resampling != 'none'
),

priced as (
    select scenarios.scenario, counts.*, {{ churnline.select_cost_columns('counts', 'scenarios') }}
    from counts
    cross join scenarios
),

costs as (
    select
        scenario,
        {% for name, kind in [('plain', 'not is_resampled'), ('resampled', 'is_resampled')] %}
            max_by(cost_per_customer, flagged) filter (where {{ kind }} and coalesce(cutoff >= 0.5, true))
                as {{ name }}_cost_at_half,
            min(cost_per_customer) filter (where {{ kind }}) as {{ name }}_cost_at_best,
        {% endfor %}
    from priced
    group by scenario
)

select
    *,
    plain_cost_at_half - resampled_cost_at_half as saving_from_resampling_alone,
    plain_cost_at_half - plain_cost_at_best as saving_from_cutoff_alone,
    plain_cost_at_best - resampled_cost_at_best as saving_from_resampling_after_cutoff
from costs
