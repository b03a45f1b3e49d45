{{ config(enabled=churnline.has_refits()) }}

with plans as (
    {% for analysis, plan in [('backtest', 'backtest_plan'), ('splits', 'split_plan')]
        if churnline.is_analysis_enabled(analysis) %}
        {{ 'union all' if not loop.first }}
        select * from {{ ref('int_churnline__' ~ plan) }}
    {% endfor %}
)

select
    kind || ' ' || name as churnline_run,
    kind as churnline_kind,
    name as churnline_name,
    row_id as churnline_row_id,
    fold as churnline_fold,
    split != 'test' as churnline_trains_test_model,
    split
from plans
