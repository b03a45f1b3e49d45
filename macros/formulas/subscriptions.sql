{# SQL for the longest break, in days, after a period that does not end the subscription episode. #}
{% macro get_allowed_break_days(is_pause) -%}
    case
        when {{ is_pause }} then {{ [churnline.get_setting('grace_days') | int, churnline.get_setting('max_pause_days') | int] | max }}
        else {{ churnline.get_setting('grace_days') | int }}
    end
{%- endmacro %}


{#
    For each row of `dated`, which has customer_id, prediction_date and label_until: the first day of a sustained
    revenue contraction of at least contraction_share, and the share of revenue lost by the end of the window.
#}
{% macro select_contractions(dated, revenue_steps) -%}
    select
        baselines.customer_id,
        baselines.prediction_date,
        baselines.label_until,
        min(steps.from_on) as contracted_on,
        1 - min(steps.lasting_units) / baselines.settled_units as lost_share
    from ({{ churnline.join_prior_revenue(dated, revenue_steps) }}) as baselines
    inner join {{ revenue_steps }} as steps
        on
            baselines.customer_id = steps.customer_id
            and baselines.prediction_date <= steps.from_on and baselines.label_until > steps.from_on
    -- Revenue is in integer units, so a tolerance of 0.5 absorbs floating-point error at the threshold.
    where
        baselines.settled_units > 0
        and steps.lasting_units
        < baselines.settled_units * (1 - {{ churnline.get_setting('contraction_share') | float(1) }}::double) + 0.5
    group by baselines.customer_id, baselines.prediction_date, baselines.label_until, baselines.settled_units
{%- endmacro %}


{# The rows of `dated`, joined to the last revenue step that began before prediction_date. #}
{% macro join_prior_revenue(dated, revenue_steps) -%}
    select dated.*, steps.units, steps.settled_units, steps.changed_on, steps.last_change, steps.peak_units
    from {{ dated }} as dated
    inner join {{ revenue_steps }} as steps
        on
            dated.customer_id = steps.customer_id
            and dated.prediction_date > steps.from_on and dated.prediction_date <= steps.replaced_on
{%- endmacro %}


{#
    A subscriber's outcome in the label window of `dates`. The earlier of the episode end and any contraction
    decides. The caller must provide the aliases `episodes` and, with contraction_share, `contractions`.
#}
{% macro classify_subscriber_outcome(dates) -%}
    {%- set contracted_on = 'contractions.contracted_on' if churnline.get_setting('contraction_share') else 'null::date' -%}
    case
        {#- A stop on an unknown day is churn only if every possible day is in the label window. #}
        when
            episodes.unknown_from < {{ dates }}.label_until and episodes.unknown_until >= {{ dates }}.prediction_date
            and not (
                episodes.unknown_from >= {{ dates }}.label_from and episodes.ended_on < {{ dates }}.label_until
            )
            then 'not_covered'
        when least({{ contracted_on }}, episodes.ended_on) < {{ dates }}.label_from then 'left_in_blackout'
        when {{ contracted_on }} < episodes.ended_on then 'churned'
        when episodes.ended_on >= {{ dates }}.label_until then 'stayed'
        when episodes.end_kind = 'other' then 'other_ending'
        else 'churned'
    end
{%- endmacro %}


{# Whether `day` is in the label window of `dates`, as 1 or 0. #}
{% macro is_in_window(day, dates) -%}
    ({{ day }} >= {{ dates }}.label_from and {{ day }} < {{ dates }}.label_until)::integer
{%- endmacro %}
