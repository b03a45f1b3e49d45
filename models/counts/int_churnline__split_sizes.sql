{{ config(enabled=churnline.prices_cutoffs()) }}

{% set score_sets = ref('int_churnline__score_sets') %}

-- depends_on: {{ ref('int_churnline__class_count_validation') }}
with sizes as (
    {{ churnline.number_partitions(score_sets, by='score_set, kind, name, split') }}
)

select
    sizes.*,
    split = if(bool_or(score_set = 'main' and split = 'test') over (), 'test', 'validation') as is_reporting_split,
    case
        when count(distinct score_set) filter (where kind = 'segment') over () > 100
            then {{ churnline.build_error_expression(
                'Column "{}" has more than 100 values, which is the limit for segment_column. Group them.',
                churnline.quote_literal(churnline.get_setting('segment_column'))
            ) }}
        else bool_or(split = 'validation' and least(churners, non_churners) >= 10) over (partition by score_set)
    end as has_enough_labels
from sizes
