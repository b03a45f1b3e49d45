{{ config(enabled=churnline.has_weights()) }}

{% set settings = ref('stg_churnline__settings') %}
{% set scores = ref('stg_churnline__scores') if not churnline.has_features() %}
{% set customers = ref('int_churnline__customers') if churnline.has_features() %}
{% set splits = ref('int_churnline__dated_splits' if churnline.has_dates() else 'int_churnline__undated_splits')
    if churnline.has_features() %}
{% set campaigns = ref('stg_churnline__campaigns') if churnline.has_campaigns() %}

with labelled as (
    {% if churnline.has_features() %}
        select customer_id, customer_key, prediction_date, is_churned, status != 'set_aside' as is_counted
        from {{ splits }}
        inner join {{ customers }} using (customer_key)
    {% else %}
        select
            customer_id::varchar as customer_id, customer_id as customer_key, prediction_date, is_churned,
            split != 'unused' as is_counted
        from {{ scores }}
    {% endif %}
    where is_churned is not null
),

-- Dropping only contacted customers would drop most high-risk ones. The holdout is a random sample of the same list, so
-- it is reweighted to represent them (inverse probability weighting).
exposures as (
    {% if churnline.has_campaigns() %}
        {{ churnline.join_campaign_arms(
            'labelled', campaigns, settings, 'left' if churnline.has_churn_rate() else 'inner'
        ) }}
    {% else %}
        select *, null::boolean as was_contacted, 1 as arm_weight from labelled
    {% endif %}
),

-- The odds of churn in the sample divided by the odds of churn_rate. The undersampled class is upweighted to match.
sampling as (
    select
        sum(if(is_churned, share, 0)) / sum(if(is_churned, 0, share)) * (1 - churn_rate) / churn_rate as odds_ratio
    from (select *, if(was_contacted, 0, arm_weight) as share from exposures) as shares
    cross join {{ settings }}
    where is_counted
    group by churn_rate
)

-- Stochastic rounding by a hash of the row, since weights must be integers.
select
    customer_key,
    prediction_date,
    was_contacted,
    floor(
        arm_weight
        * if(isfinite(odds_ratio) and odds_ratio > 0, greatest(if(is_churned, 1 / odds_ratio, odds_ratio), 1), 1)
        + md5_number_upper(concat_ws(' ', customer_id, prediction_date)) % 1000 / 1000 + 1e-9
    )::integer as weight
from exposures
left join sampling on true
