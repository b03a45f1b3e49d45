{{ config(enabled=churnline.get_input_mode() == 'customers') }}

{% set labelled_rows = ref('stg_churnline__labelled_rows') %}

with customers as (
    select * from {{ ref('int_churnline__customers') }}
),

fingerprinted as (
    select
        customer_id,
        prediction_date,
        is_churned,
        split,
        churnline_split_date as split_date,
        concat({{ churnline.hash_feature_values(labelled_rows) }}, churnline_split_date) as fingerprint
    from {{ labelled_rows }}
),

-- Duplicate rows in both train and test would inflate the metrics, so they share a group_key. But if at most half of
-- the rows are distinct, the features have low cardinality and equal rows are different customers.
distinctness as (
    select 2 * count(distinct fingerprint) > count(*) as are_mostly_distinct from fingerprinted
),

keyed as (
    select
        fingerprinted.*,
        if(distinctness.are_mostly_distinct, fingerprint, customer_id) as group_key
    from fingerprinted
    cross join distinctness
),

test_assignments as (
    select
        group_key,
        {% if churnline.get_setting('split_date_column') %}
            percent_rank() over (order by max(split_date)) >= 0.8 as is_test
        {% else %}
            {{ churnline.assign_stratified_fold('group_key', 'bool_or(is_churned)', 'test') }} = 0 as is_test
        {% endif %}
    from keyed
    where is_churned is not null
    group by group_key
)

select
    customers.customer_key,
    keyed.prediction_date,
    keyed.is_churned,
    keyed.group_key,
    null::date as closes_on,
    0 as date_index,
    true as is_in_live_window,
    true as is_fully_scored,
    case
        when keyed.split = 'unused' then 'set_aside'
        when keyed.is_churned is null then 'live'
        else coalesce(keyed.split, if(test_assignments.is_test, 'test', 'train'))
    end as status,
    keyed.split is not null as is_split_given
from keyed
inner join customers on keyed.customer_id = customers.customer_id
left join test_assignments on keyed.group_key = test_assignments.group_key
