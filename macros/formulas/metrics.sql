{# Ranking metrics and Brier score, grouped by `by`, from the output of count_confusions. #}
{% macro compute_ranking_metrics(counts, by) -%}
    select
        {{ by }},
        churners + non_churners as scored_rows,
        churners,
        churners / (churners + non_churners) as churn_rate,
        -- Trapezoidal rule, so a churner tied with a non-churner counts as half.
        sum(new_fp * (2 * tp - new_tp)) / nullif(2 * churners * non_churners, 0) as roc_auc,
        sum(new_tp * tp / nullif(tp + fp, 0)) / nullif(churners, 0) as average_precision,
        -- Tied scores that span the top-decile boundary are prorated.
        10 * sum(new_tp * least(1, greatest(
            0, ((churners + non_churners) / 10 - (tp + fp - new_tp - new_fp)) / (new_tp + new_fp)
        ))) / nullif(churners, 0) as top_decile_lift,
        case when min(cutoff) >= 0 and max(cutoff) <= 1 then {{ churnline.compute_brier_score('least(abs(cutoff), 1)') }} end
            as brier_score
    from {{ counts }}
    where cutoff is not null
    group by {{ by }}, churners, non_churners
{%- endmacro %}


{% macro compute_brier_score(probability) -%}
    sum(new_tp * (1 - {{ probability }}) ** 2 + new_fp * {{ probability }} ** 2) / sum(new_tp + new_fp)
{%- endmacro %}


{# The 95% Wilson interval of a proportion, as the columns NAME_low and NAME_high. #}
{% macro select_wilson_interval(successes, trials, name) -%}
    {%- set z = churnline.get_z_95() -%}
    {%- for sign, side in [('-', 'low'), ('+', 'high')] %}
    least(1, greatest(0, (
        {{ successes }} + {{ z ** 2 / 2 }}
        {{ sign }} {{ z }} * sqrt({{ successes }} * (1 - {{ successes }} / {{ trials }}) + {{ z ** 2 / 4 }})
    ) / ({{ trials }} + {{ z ** 2 }}))) as {{ name }}_{{ side }}{{ ',' if loop.first }}
    {%- endfor %}
{%- endmacro %}


{# The standard normal critical value for a two-sided 95% interval. #}
{% macro get_z_95() -%}
    {{ return(1.959963984540054) }}
{%- endmacro %}


{% macro get_z_90() -%}
    {{ return(1.6448536269514722) }}
{%- endmacro %}
