{{ config(enabled=churnline.has_features()) }}

with member_roles as (
    select * from {{ ref('int_churnline__roles') }}
),

ids as (
    select * from {{ ref('int_churnline__customers') }}
),

label_counts as (
    select
        customer_key,
        any_value(group_key) as group_key,
        bool_or(role = 'validation') as has_validation,
        bool_or(is_split_given) as is_split_given,
        count(*) filter (where role = 'train' and is_churned) as churners,
        count(*) filter (where role = 'train' and not is_churned) as non_churners
    from member_roles
    group by customer_key
),

totals as (
    select
        count(*) as customers,
        bool_or(has_validation) as has_validation,
        bool_or(is_split_given) as is_split_given,
        -- Sample about 400,000 training rows, or more to keep 20,000 of the minority class. More rows do not improve
        -- the fit, and one fold of the sample is enough to estimate the cutoff.
        greatest(
            400000 / greatest(sum(churners + non_churners), 1),
            20000 / greatest(least(sum(churners), sum(non_churners)), 1)
        ) as sample_share
    from label_counts
),

customers as (
    select
        label_counts.customer_key,
        ids.customer_id,
        label_counts.churners,
        label_counts.non_churners,
        coalesce(label_counts.group_key, ids.customer_id) as fold_key,
        totals.sample_share >= 1 or totals.has_validation
        or {{ churnline.is_in_sample('fold_key', 'fold', 'least(totals.sample_share, 1)') }} as is_sampled
    from label_counts
    inner join ids on label_counts.customer_key = ids.customer_key
    cross join totals
),

folds as (
    select
        fold_key,
        {{ churnline.assign_stratified_fold('fold_key', 'max(churners) > 0', 'fold') }} as fold
    from customers
    where is_sampled and churners + non_churners > 0
    group by fold_key
)

select
    customers.customer_key,
    customers.customer_id,
    row_number() over (order by customers.customer_key) as customer_index,
    totals.customers,
    {{ churnline.hash_with_seed('customers.fold_key') }} as group_hash,
    coalesce(folds.fold, (group_hash % 5)::bigint) as fold,
    customers.is_sampled,
    totals.has_validation,
    not totals.has_validation and (totals.sample_share >= 1 or folds.fold = 0) is true as is_held_out,
    totals.is_split_given
from customers
cross join totals
left join folds on customers.fold_key = folds.fold_key
