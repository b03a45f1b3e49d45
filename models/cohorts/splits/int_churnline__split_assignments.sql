{{ config(materialized='view', enabled=churnline.has_features()) }}

with member_roles as (
    select * from {{ ref('int_churnline__roles') }}
),

customer_folds as (
    select * from {{ ref('int_churnline__customer_folds') }}
)

select
    -- Orders rows by date and customer, without a global sort.
    roles.date_index * customers.customers + customers.customer_index as row_id,
    roles.customer_key,
    customers.customer_id,
    roles.prediction_date,
    roles.closes_on,
    roles.is_churned,
    roles.weight,
    customers.group_hash,
    case
        when roles.role = 'train' and customers.is_held_out then 'validation'
        when roles.role in ('train', 'validation', 'test', 'live') then roles.role
        else 'unused'
    end as split,
    case when split = 'unused' then roles.role end as unused_reason,
    -- A row is scored by a fit on the training rows of the other folds, or of all folds (fold = -1) if the input has a
    -- validation split.
    case when customers.has_validation and roles.role != 'train' then -1 else customers.fold end as fold,
    customers.is_sampled,
    -- Only event features are expensive to compute, so unread rows are skipped only if there is an events input.
    {{ 'customers.is_sampled or roles.is_fully_scored' if churnline.has_input('events') else 'true' }} as is_needed,
    customers.is_sampled and roles.role = 'train' as trains_test_model,
    customers.is_sampled and roles.is_in_live_window and (
        roles.role = 'train' or not customers.is_split_given and roles.role in ('test', 'purged', 'kept_apart')
    ) as trains_live_model
from member_roles as roles
inner join customer_folds as customers on roles.customer_key = customers.customer_key
