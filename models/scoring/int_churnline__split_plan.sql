{{ config(materialized='view', enabled=churnline.fits_model() and churnline.is_analysis_enabled('splits')) }}

{% set has_temporal_test_split = churnline.has_dates() or churnline.get_setting('split_date_column') is not none %}

with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

labelled as (
    select * from {{ ref('int_churnline__folds') }}
    where is_sampled and split in ('train', 'validation', 'test')
),

repeats as (
    select unnest(range(1, split_repeats + 1)) as repeat from settings
),

shuffled_groups as (
    select
        repeat,
        group_hash,
        row_number() over (
            partition by repeat, bool_or(is_churned)
            order by {{ churnline.get_shuffle_key("repeat || ' ' || group_hash", 'repeat') }}
        ) as shuffle_index
    from labelled
    cross join repeats
    group by repeat, group_hash
),

totals as (
    select count(*) filter (where split = 'train' and fold > 0) >= 300000 as is_large from labelled
)

-- A temporal test split is kept, and only the folds are reassigned.
select
    'split' as kind,
    shuffled_groups.repeat::varchar as name,
    labelled.row_id,
    shuffled_groups.shuffle_index // 5 % 5 as fold,
    case
        when {{ "labelled.split = 'test'" if has_temporal_test_split else 'shuffled_groups.shuffle_index % 5 = 0' }}
            then 'test'
        when totals.is_large and shuffled_groups.shuffle_index // 5 % 5 > 0 then 'train'
        else 'validation'
    end as split
from labelled
inner join shuffled_groups on labelled.group_hash = shuffled_groups.group_hash
cross join totals
