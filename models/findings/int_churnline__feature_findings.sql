{{ config(enabled=churnline.fits_model()) }}

with features as (
    select * from {{ ref('churnline__feature_columns') }}
),

input_columns as (
    select * from {{ ref('churnline__input_columns') }}
),

churner_only_values as (
    select * from {{ ref('int_churnline__churner_only_values') }}
),

label_means as (
    select * from {{ ref('int_churnline__label_means') }}
)

select {{ churnline.select_finding('gives_label_away', 'feature') }}
from features
where left_out_reason = 'gives_label_away'

union all

select {{ churnline.select_finding('only_leavers_have', 'feature') }}
from features
where left_out_reason = 'only_leavers_have'

union all

select {{ churnline.select_finding('recorded_late', 'input', columns='count(*)', example='min(feature)') }}
from features
where left_out_reason = 'recorded_late'
group by input

union all

select {{ churnline.select_finding(
    'possible_leak', 'feature',
    evidence=churnline.format_message(
        'has a value that {:,} churners have and no non-churner has', 'churner_only_count::bigint'
    ),
) }}
from features
inner join churner_only_values using (feature)
where is_used and solo_auc < 0.9 and verdict is null and churner_only_count >= 10

union all

select {{ churnline.select_finding(
    'possible_leak', 'feature',
    evidence=churnline.format_message(
        'predicts churn on its own with an AUC of {:.3f}, which suggests target leakage', 'solo_auc'
    ),
) }}
from features
where is_used and solo_auc >= 0.9

union all

select {{ churnline.select_finding('looks_like_id', 'feature') }}
from features
where left_out_reason = 'looks_like_id'

union all

select {{ churnline.select_finding('missing_when_live', 'input', features='count(*)', example='min(feature)') }}
from features
where left_out_reason = 'missing_when_live'
group by input

union all

select {{ churnline.select_finding('numbers_read_as_text', 'feature', example='min(values_left_out)') }}
from features
inner join input_columns on features.feature = input_columns.column_name
where is_used and values_left_out != ''
group by feature

union all

select {{ churnline.select_finding(
    'holds_group_mean_label', 'feature',
    left_out="if(is_used, '', ', and it was excluded from training')",
) }}
from features
inner join label_means using (feature)
