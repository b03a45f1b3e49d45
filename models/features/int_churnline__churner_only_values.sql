{{ config(enabled=churnline.fits_model()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set members = ref('int_churnline__members') if churnline.has_renewals() %}
{% set features = churnline.fetch_features(catalogue, 'is_user_supplied') %}
{% set attributes = features | selectattr('input', '==', 'attributes') | map(attribute='name') | list %}
{% set count_columns = ['churner_rows', 'non_churner_rows', 'customers', 'remaining_rows', 'expected_remaining_rows'] %}
{% set value_sql = "coalesce('=' || text, number::varchar, 'blank')" %}

with screening_sample as (
    select * from {{ ref('int_churnline__screening_sample') }}
),

folds as (
    select * from {{ ref('int_churnline__folds') }}
),

live as (
    select * from {{ ref('int_churnline__model_rows') }}
    where
        split = 'live' and {{ features | length > 0 }}
        {% if churnline.has_renewals() %}
            and churnline_customer_key not in (
                select customer_key from {{ members }} where has_ended
            )
        {% endif %}
),

-- A value overwritten at churn appears on every date of that customer, not only on dates with a positive label.
observations as (
    select
        *,
        {{ value_sql }} as value,
        if(
            prediction_date is null or not exists (select 1 from live),
            is_churned, customer_key not in (select churnline_customer_key from live)
        ) as is_lost
    from screening_sample
),

with_date_rates as (
    select
        *,
        avg(is_churned::integer) over on_date as date_churn_rate,
        1 - avg(is_lost::integer) over on_date as date_remaining_share
    from observations
    window on_date as (partition by feature, prediction_date)
),

by_value as (
    select
        feature,
        value,
        count(*) filter (where is_churned) as churner_rows,
        count(*) filter (where not is_churned) as non_churner_rows,
        count(distinct customer_key) as customers,
        count(*) filter (where not is_lost) as remaining_rows,
        sum(date_remaining_share) as expected_remaining_rows,
        -- The z-score of the churn count against the base rates of the same dates, counting each churner once.
        abs(sum(is_churned::integer - date_churn_rate)) / nullif(sqrt(
            sum(date_churn_rate * (1 - date_churn_rate)) * greatest(churner_rows, 1)
            / greatest(count(distinct customer_key) filter (where is_churned), 1)
        ), 0) as z_score
    from with_date_rates
    group by feature, value
),

totals as (
    select
        *,
        {% for name in count_columns %}
            sum({{ name }}) over (partition by feature) as all_{{ name }},
        {% endfor %}
    from by_value
),

-- A marker is either a value on at least 5% of churner rows, or the complement of the majority value among the
-- customers who remain.
markers as (
    select *, false as is_complement from totals
    where churner_rows >= 0.05 * all_churner_rows
    union all
    select
        * replace (
            {% for name in count_columns %}
                all_{{ name }} - {{ name }} as {{ name }},
            {% endfor %}
            0 as z_score
        ),
        true as is_complement
    from totals
    where remaining_rows > 0.5 * all_remaining_rows
),

candidates as (
    select
        *,
        remaining_rows <= 0.15 * expected_remaining_rows
        and expected_remaining_rows * customers >= 4 * (churner_rows + non_churner_rows)
        and customers > 0 as is_churner_only,
        -- A churner who subscribes again remains, although the earlier period has the overwritten value.
        churner_rows >= 0.9 * all_churner_rows and z_score > 4 as marks_churners,
        value = 'blank' and z_score > 4 and feature in (
            {{ churnline.select_literal_rows(attributes, 'name') }}
        ) as is_recorded_late
    from markers
    where is_churner_only or marks_churners or is_recorded_late
),

live_values as (
    select feature, {{ value_sql }} as value, count(*) as live_rows
    from (select {{ churnline.unpivot_features(features) }} from live where exists (select 1 from candidates))
    where (feature, value) in (select (candidates.feature, candidates.value) from candidates)
    group by all
),

sizes as (
    select
        (select count(*) from live) as all_live_rows,
        avg(is_churned::integer) as churn_rate
    from folds
    where is_sampled and split in ('train', 'validation')
),

compared as (
    select
        candidates.*,
        if(is_complement, all_live_rows - coalesce(live_rows, 0), coalesce(live_rows, 0)) as live_matches,
        all_live_rows
        * (churn_rate * churner_rows / all_churner_rows + (1 - churn_rate) * non_churner_rows / all_non_churner_rows)
            as expected_matches,
        case
            when expected_matches < 2 then null
            when is_recorded_late and live_matches <= 0.5 * expected_matches then 'recorded_late'
            when (is_churner_only or marks_churners) and live_matches <= 0.05 * expected_matches
                then 'only_leavers_have'
            else 'live_customers_have'
        end as verdict
    from candidates
    cross join sizes
    left join live_values using (feature, value)
)

select
    feature,
    max(verdict) as verdict,
    max(customers) filter (where is_churner_only and remaining_rows = 0) as churner_only_count
from compared
group by feature
