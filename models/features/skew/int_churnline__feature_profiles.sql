{{ config(enabled=churnline.has_scores() and not churnline.is_score_only()) }}

{% set sample = ref('int_churnline__skew_sample') %}
{% set aucs = ref('int_churnline__univariate_aucs') if churnline.has_features() %}
{% set signals = {'missing': 'is_missing::integer', 'default': 'is_default::integer', 'magnitude': 'magnitude'} %}

with training as (
    select * from {{ sample }}
    where not is_live
),

summaries as (
    select
        feature,
        {{ churnline.summarize_feature_values() }},
        count(distinct scaled_number) > 10 as is_continuous,
        -- Rounded outwards, so that the model file stores no customer's value.
        floor(10 * quantile_cont(magnitude, 0.005)) / 10 as magnitude_low,
        ceil(10 * quantile_cont(magnitude, 0.995)) / 10 as magnitude_high
    from training
    group by feature
),

category_counts as (
    select
        feature,
        category,
        count(*) / sum(count(*)) over (partition by feature) as share,
        -- Categories are stored in the model file, where one with fewer than 5 customers could identify them.
        count(distinct customer_key) >= 5 as is_common
    from training
    where category is not null
    group by feature, category
),

categories as (
    select feature, list(category order by category) as levels, list(share order by category) as level_shares
    from category_counts
    where is_common
    group by feature
    having count(*) <= 50 and sum(share) >= 0.95
),

-- The eight numeric features that are most predictive, short of target leakage.
reference_features as (
    {% if aucs %}
        select feature from summaries
        inner join {{ aucs }} as aucs using (feature)
        where summaries.number_std > 0 and aucs.solo_auc < 0.9
        order by aucs.solo_auc desc, feature asc
        limit 8
    {% else %}
        select null::varchar as feature
    {% endif %}
),

reference_values as (
    select row_key, feature as reference, scaled_number as reference_value from training
    where feature in (select reference_features.feature from reference_features)
),

regressions as (
    select
        feature,
        reference,
        unnest([
            {% for signal, sql in signals.items() %}
                {
                    'signal': '{{ signal }}',
                    'slope': regr_slope(reference_value, {{ sql }}),
                    'r2': regr_r2(reference_value, {{ sql }}),
                    'row_count': regr_count(reference_value, {{ sql }})
                },
            {% endfor %}
        ], recursive := true)  -- noqa: AL03
    from training
    inner join reference_values using (row_key)
    where feature != reference
    group by feature, reference
),

-- For each signal, the five reference features that it is most correlated with, if significantly (4 standard errors).
relations as (
    select
        feature,
        list({ 'signal': signal, 'reference': reference, 'slope': slope } order by signal, reference) as relations
    from (
        select * from regressions
        where isfinite(slope) and r2 < 0.9999 and r2 * row_count > 16
        qualify row_number() over (partition by feature, signal order by round(r2, 9) desc, reference asc) <= 5
    ) as strongest
    group by feature
)

select * from summaries
left join categories using (feature)
left join relations using (feature)
