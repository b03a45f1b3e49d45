{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

{% set refit_score_sets = ref('int_churnline__refit_score_sets') if churnline.has_refits() %}

with labelled as (
    select * from {{ ref('int_churnline__scores') }}
    where split in ('train', 'validation', 'test') and score is not null
),

score_sets as (
    select 'main' as kind, '' as name, split, customer_id, score, is_churned, weight from labelled

    {% if churnline.get_setting('segment_column') %}
        union all
        select 'segment' as kind, coalesce(segment, '(blank)') as name, split, customer_id, score, is_churned, weight
        from labelled
    {% endif %}

    {% if churnline.has_refits() %}
        union all
        select * from {{ refit_score_sets }}
    {% elif not churnline.fits_model() %}
        {% for name in churnline.get_list_setting('compare_columns') %}
            union all
            select
                'column' as kind, {{ churnline.quote_literal(name) }} as name,
                split, customer_id, score_{{ loop.index }} as score, is_churned, weight
            from labelled
            where split != 'train'
        {% endfor %}
    {% endif %}
)

select
    case when kind = 'main' then kind else kind || ' ' || name end as score_set,
    kind,
    name,
    split,
    score,
    is_churned,
    -- All rows of a customer share a hash bucket, which is the unit of bootstrap resampling and cross-fitting.
    ({{ churnline.hash_with_seed('customer_id') }} % {{ churnline.get_bucket_count() }})::integer
        as bucket
from score_sets
{{ churnline.repeat_by_weight('score_sets') }}
