{{ config(enabled=churnline.prices_cutoffs()) }}

{% set weights = ref('int_churnline__bootstrap_weights') %}

with buckets as (
    select * from {{ ref('int_churnline__costs_by_bucket') }}
    where score_set = 'main' and is_reporting_split
),

-- Paired by bucket, so that both policies are evaluated on the same bootstrap samples.
paired as (
    select chosen.*, other.policy as alternative_policy, other.total_cost - chosen.total_cost as saving
    from buckets as chosen
    inner join buckets as other on chosen.scenario = other.scenario and chosen.bucket = other.bucket
    where
        chosen.policy = {{ churnline.get_recommended_policy() }}
        and other.policy in ('current', 'nobody', 'everybody')
),

intervals as (
    {{ churnline.compute_bootstrap_interval('paired', weights, by='scenario, alternative_policy', amount='saving') }}
)

select * from intervals
