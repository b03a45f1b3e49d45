{#
    Confusion counts for every cutoff, grouped by `by`: one row per distinct score, and one with a
    NULL cutoff that flags no customer. `scores` has score, is_churned and the `by` columns.
#}
{% macro count_confusions(scores, by) -%}
    with partition_totals as (
        {{ churnline.number_partitions(scores, by) }}
    ),

    steps as (
        {{ churnline.count_steps(scores, 'partition_totals', by) }}
    )

    select partition_totals.* exclude (partition_id), steps.* exclude (partition_id)
    from steps
    inner join partition_totals using (partition_id)
{%- endmacro %}


{# Assigns each `by` group an integer partition_id, which sorts several times faster than text. #}
{% macro number_partitions(scores, by) -%}
    select
        (row_number() over (order by {{ by }}))::integer as partition_id,
        {{ by }},
        count(*) filter (where is_churned) as churners,
        count(*) - churners as non_churners
    from {{ scores }}
    group by {{ by }}
{%- endmacro %}


{# Cumulative counts with one sort and no GROUP BY: the last row of each tied score holds its totals. #}
{% macro count_steps(scores, partition_totals, by) -%}
    with numbered as (
        select partition_totals.partition_id, scores.score as cutoff, nullif(scores.is_churned, false) as churner
        from {{ scores }} as scores
        inner join {{ partition_totals }} as partition_totals using ({{ by }})
    ),

    running as (
        select
            partition_id,
            cutoff,
            count(churner) over tied as new_tp,
            row_number() over cumulative - rank() over cumulative + 1 - new_tp as new_fp,
            count(churner) over cumulative as tp,
            row_number() over cumulative - tp as fp
        from numbered
        window
            cumulative as (partition by partition_id order by cutoff desc rows unbounded preceding),
            tied as (partition by partition_id order by cutoff desc range current row)
        qualify lead(cutoff) over cumulative is distinct from cutoff
    )

    select partition_id, null as cutoff, 0 as new_tp, 0 as new_fp, 0 as tp, 0 as fp from {{ partition_totals }}
    union all
    select * from running
{%- endmacro %}


{# The public count columns, from the tp, fp, churners and non_churners of `counts`. #}
{% macro select_count_columns(counts) -%}
    {%- set tp, fp, churners, non_churners = counts ~ '.tp', counts ~ '.fp', counts ~ '.churners', counts ~ '.non_churners' -%}
    {{ tp }} + {{ fp }} as flagged,
    {{ tp }},
    {{ fp }},
    {{ churners }} - {{ tp }} as fn,
    {{ non_churners }} - {{ fp }} as tn,
    {{ tp }} / nullif({{ tp }} + {{ fp }}, 0) as precision,
    {{ tp }} / nullif({{ churners }}, 0) as recall,
    ({{ tp }} + {{ non_churners }} - {{ fp }}) / nullif({{ churners }} + {{ non_churners }}, 0) as accuracy,
    ({{ tp }} + {{ fp }}) / nullif({{ churners }} + {{ non_churners }}, 0) as flagged_share
{%- endmacro %}
