{{ config(
    enabled=churnline.is_evaluation_enabled(),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('costs', named_by='scenario') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('costs', ['scenario'],
            'Use a unique name for each scenario.') }}"),
    ],
) }}

{% set profile = ref('stg_churnline__costs_profile') %}
{% set default_costs = ref('demo_churnline__costs') if churnline.is_demo() else churnline.select_default_costs() %}

{% set input = churnline.open_profiled_input('costs', profile, default_costs) %}
{% set matrix_columns = churnline.get_cost_columns().matrix %}
{% set parameter_columns = churnline.get_cost_columns().parameters %}
{% set numeric_columns = churnline.get_cost_columns().values() | sum(start=[]) %}
{% set column = {} %}
{% for name in ['scenario', 'plan'] + numeric_columns %}
    {% do column.update({name: churnline.get_field(input, name)}) %}
{% endfor %}
{% set cost_forms_advice = 'Set cost_fn and cost_fp, or else customer_value, contact_cost and save_rate.' %}

with typed as (
    select
        *,
        row_number() over () as row_index,
        {{ churnline.read_word(column.scenario) }} as scenario,
        {{ churnline.read_category(column.plan) }} as plan,
        {% for name in numeric_columns %}
            {{ churnline.read_number(column[name]) }} as {{ name }},
        {% endfor %}
    from {{ input.sql }}
),

classified as (
    select
        *,
        coalesce({{ matrix_columns | join(', ') }}) is not null as has_cost_matrix,
        coalesce({{ parameter_columns | join(', ') }}, margin) is not null as has_cost_parameters
    from typed
)

select
    if(count(*) over () <= 200, scenario, {{ churnline.build_error_expression(
        'Input costs has {:,} scenarios, and the limit is 200. To sweep costs, call churnline_best_cutoff.',
        'count(*) over ()'
    ) }}) as scenario,
    plan,
    {% for name in numeric_columns %}
        if(isfinite({{ name }}), {{ name }}, null) as {{ name }},
    {% endfor %}
    case
        when scenario is null
            then {{ churnline.build_row_error(column.scenario, 'no name', 'Name every scenario.') }}
        when lower(scenario) in ('total', 'totals', 'sum') and count(*) over () > 1
            then {{ churnline.build_row_error(column.scenario, 'a total', 'Remove that row.') }}
        {% for name in numeric_columns %}
            {{ churnline.when_not_a_number(column[name], name) }}
        {% endfor %}
        when has_cost_matrix and has_cost_parameters
            then {{ churnline.build_row_error(
                column.scenario, 'both a cost matrix and cost parameters', cost_forms_advice
            ) }}
        {% for name in matrix_columns[:2] %}
            when not has_cost_parameters and {{ name }} is null
                then {{ churnline.build_row_error(column[name], 'no value', cost_forms_advice) }}
        {% endfor %}
        {% for name in parameter_columns[:3] %}
            when has_cost_parameters and {{ 'coalesce(customer_value, margin)' if loop.first else name }} is null
                then {{ churnline.build_row_error(column[name], 'no value', cost_forms_advice) }}
        {% endfor %}
        {% for error_cost, correct_cost in [('cost_fn', 'cost_tp'), ('cost_fp', 'cost_tn')] %}
            when {{ error_cost }} <= coalesce({{ correct_cost }}, 0)
                then {{ churnline.build_row_error(
                    column[error_cost],
                    'a misclassification cost that does not exceed the correct classification cost',
                    'Make ' ~ error_cost ~ ' greater than ' ~ correct_cost ~ ', which defaults to 0.'
                ) }}
        {% endfor %}
        {% for name in ['save_rate', 'max_flagged_share', 'min_recall', 'min_precision', 'margin', 'discount_rate'] %}
            when {{ name }} not between 0 and 1
                then {{ churnline.build_row_error(
                    column[name], 'a share outside 0 to 1', 'Write 30% or 0.3, not 30.'
                ) }}
        {% endfor %}
        {% for name in [
            'customer_value', 'contact_cost', 'incentive_cost', 'max_flagged', 'budget', 'plan_budget',
            'max_flagged_per_owner',
        ] %}
            when {{ name }} < 0
                then {{ churnline.build_row_error(column[name], 'a negative number', 'Use a number >= 0.') }}
        {% endfor %}
        when contact_cost + coalesce(incentive_cost, 0) = 0
            then {{ churnline.build_row_error(
                column.contact_cost,
                'a false positive cost of 0',
                'If contact is free, contact every customer. Otherwise set contact_cost above 0.'
            ) }}
        when plan is null and plan_budget is not null
            then {{ churnline.build_row_error(
                column.plan_budget, 'a plan_budget but no plan', 'Set plan, or use budget.'
            ) }}
        when plan_budget != min(plan_budget) over (partition by plan)
            then {{ churnline.build_row_error(
                column.plan_budget,
                'a conflicting plan_budget',
                'Set one plan_budget per plan, on any of its rows.'
            ) }}
        when max_flagged_per_owner is not null and {{ not churnline.has_owner_column() }}
            then {{ churnline.build_row_error(
                column.max_flagged_per_owner, 'a capacity per owner but no owners', 'Set owner_column.'
            ) }}
        when plan is not null and max_flagged_per_owner != min(max_flagged_per_owner) over (partition by plan)
            then {{ churnline.build_row_error(
                column.max_flagged_per_owner,
                'a conflicting capacity',
                'The offers of a plan share it. Set the same one on each offer that takes the time of an owner.'
            ) }}
        when plan is not null and coalesce(min_recall, min_precision) is not null
            then {{ churnline.build_row_error(
                column.plan,
                'a plan, and a min_recall or min_precision',
                'Those constraints apply only to a cutoff. Remove them, or remove the scenario from the plan.'
            ) }}
        when plan is not null and count(*) over (partition by plan) > 12
            then {{ churnline.build_row_error(column.plan, 'a plan of more than 12 offers', 'Keep the 12 best.') }}
        when discount_rate is not null and margin is null
            then {{ churnline.build_row_error(column.discount_rate, 'a discount rate but no margin', 'Set both.') }}
        when margin is not null and {{ not churnline.may_estimate_values() }}
            then {{ churnline.build_row_error(
                column.margin,
                'a margin but no revenue data',
                'margin requires mrr_column or events with amounts, not a panel. Or set customer_value instead.'
            ) }}
        when budget is not null and not has_cost_parameters
            then {{ churnline.build_row_error(
                column.budget,
                'a budget but no contact_cost',
                'Specify the costs as customer_value, contact_cost and save_rate, or use max_flagged.'
            ) }}
    end as churnline_problem
from classified
-- The window functions reorder the rows, and an error names a row by its position.
order by row_index
