{# `counts` has tp, fp, fn and tn. `costs` has the cost matrix: cost_tp, cost_fp, cost_fn and cost_tn. #}

{% macro total_cost(counts, costs) -%}
    (
        {{ counts }}.tp * {{ costs }}.cost_tp + {{ counts }}.fp * {{ costs }}.cost_fp
        + {{ counts }}.fn * {{ costs }}.cost_fn + {{ counts }}.tn * {{ costs }}.cost_tn
    )
{%- endmacro %}


{% macro select_cost_columns(counts, costs) -%}
    {{ churnline.total_cost(counts, costs) }} as total_cost,
    {{ churnline.total_cost(counts, costs) }}
    / ({{ counts }}.tp + {{ counts }}.fp + {{ counts }}.fn + {{ counts }}.tn) as cost_per_customer
{%- endmacro %}


{% macro compute_cost_ratio(costs) -%}
    ({{ costs }}.cost_fn - {{ costs }}.cost_tp) / ({{ costs }}.cost_fp - {{ costs }}.cost_tn)
{%- endmacro %}


{# True positive cost from the cost parameters. Rounded, so that break-even gives a cost ratio of exactly 0. #}
{% macro compute_cost_tp() -%}
    round(contact_cost + save_rate * coalesce(incentive_cost, 0) + (1 - save_rate) * customer_value, 10)
{%- endmacro %}


{# Expected saving of a contact at churn `probability`. With cost parameters, it uses the per-customer `value`. #}
{% macro compute_expected_saving(probability, value, costs) -%}
    (
        {{ probability }} * (
            {{ costs }}.cost_fn - {{ costs }}.cost_tp
            + coalesce({{ costs }}.save_rate * ({{ value }} - {{ costs }}.customer_value), 0)
        )
        - (1 - {{ probability }}) * ({{ costs }}.cost_fp - {{ costs }}.cost_tn)
    )
{%- endmacro %}


{# Expected profit of a contact that lowers churn probability by `uplift`. Every non-churner gets the incentive. #}
{% macro compute_contact_profit(uplift, retention_rate, value, costs) -%}
    ({{ uplift }} * {{ value }} - {{ costs }}.contact_cost
        - coalesce({{ costs }}.incentive_cost, 0) * ({{ retention_rate }}))
{%- endmacro %}


{#
    In floating point, 2.1 / 0.7 is just over 3. The tolerance restores the tie at 3, which is resolved in favour of
    flagging fewer customers.
#}
{% macro apply_tie_tolerance(ratio) -%}
    ({{ ratio }} * (1 - 1e-12))
{%- endmacro %}


{% macro is_profitable(probability, ratio) -%}
    {{ probability }} * {{ churnline.apply_tie_tolerance(ratio) }} > 1 - {{ probability }}
{%- endmacro %}


{# Join condition that matches the cost ratio `ratio` to its cutoff range in `ranges`. #}
{% macro is_ratio_in_range(ratio, ranges) -%}
    {{ churnline.apply_tie_tolerance(ratio) }} > {{ ranges }}.cost_ratio_from
    and {{ churnline.apply_tie_tolerance(ratio) }} <= coalesce({{ ranges }}.cost_ratio_to, 'infinity'::double)
{%- endmacro %}


{% macro get_recommended_policy() -%}
    'steady'
{%- endmacro %}


{# The cost matrix arguments of a what-if table macro, as one validated row. #}
{% macro select_what_if_costs() -%}
    select
        {%- for cost_name in ['cost_fn', 'cost_fp', 'cost_tp', 'cost_tn'] %}
        case
            when isfinite({{ cost_name }}::double) then {{ cost_name }}::double
            else error('{{ cost_name }} must be a finite number.')
        end as {{ cost_name }}{{ ',' if not loop.last }}
        {%- endfor %}
{%- endmacro %}


{# The literal 0.3267 is a DECIMAL. A long one converts to the exact DOUBLE score only via text. #}
{% macro cast_what_if_cutoff() -%}
    cutoff::varchar::double
{%- endmacro %}


{# The numeric columns of the costs input, by group. #}
{% macro get_cost_columns() -%}
    {{ return({
        'matrix': ['cost_fn', 'cost_fp', 'cost_tp', 'cost_tn'],
        'parameters': ['customer_value', 'contact_cost', 'save_rate', 'incentive_cost'],
        'limits': ['max_flagged_share', 'max_flagged', 'budget', 'min_recall', 'min_precision'],
        'other': ['margin', 'discount_rate', 'plan_budget', 'max_flagged_per_owner'],
    }) }}
{%- endmacro %}


{# The default scenarios, used when the costs input is not set. A false positive costs 1. #}
{% macro select_default_costs() -%}
    (select 'miss_' || cost_fn || 'x' as scenario, cost_fn, 1 as cost_fp from (select unnest([2, 5, 10]) as cost_fn))
{%- endmacro %}


{# Each scenario's unconstrained cutoff, by score set and policy. A cost ratio of 0 or less flags no customer. #}
{% macro select_unconstrained_cutoffs(cutoff_ranges, scenarios) -%}
    select
        cutoff_ranges.score_set,
        scenarios.scenario,
        cutoff_ranges.policy,
        max(cutoff_ranges.cutoff)
            filter (where {{ churnline.is_ratio_in_range('scenarios.cost_ratio', 'cutoff_ranges') }}) as cutoff,
        max(if({{ churnline.is_ratio_in_range('scenarios.cost_ratio', 'cutoff_ranges') }}, cutoff_ranges.flagged, 0))
            as flagged
    from {{ cutoff_ranges }} as cutoff_ranges
    cross join {{ scenarios }} as scenarios
    where cutoff_ranges.split = 'validation'
    group by all
{%- endmacro %}
