{{ config(enabled=churnline.has_scores()) }}

{% set stored_model = ref('int_churnline__stored_model') if churnline.is_score_only() %}
{% set live_curve = ref('int_churnline__live_curve') if not churnline.is_score_only() %}
{% set constrained_cutoffs = ref('int_churnline__constrained_cutoffs') if not churnline.is_score_only() %}

with scenarios as (
    select scenario, cost_ratio, min_recall, min_precision from {{ ref('churnline__scenarios') }}
    where coalesce(min_recall, min_precision) is not null
)

{% if churnline.is_score_only() %}

    -- Recall and precision were measured at training time, only for the scenarios defined then.
    select
        scenarios.*,
        coalesce(stored.is_feasible, {{ churnline.build_error_expression(
            'Scenario {} has a min_recall or min_precision, and the stored model has no cutoff for
            those costs and limits. Refit the model with this scenario.', 'scenarios.scenario'
        ) }}) as is_feasible,
        stored.cutoff,
        coalesce(stored.recall_cutoff, stored.cutoff) as recall_cutoff
    from scenarios
    left join (select unnest(cutoffs, recursive := true) from {{ stored_model }}) as stored
        on
            (scenarios.scenario, scenarios.cost_ratio, scenarios.min_recall, scenarios.min_precision)
            is not distinct from (stored.scenario, stored.cost_ratio, stored.min_recall, stored.min_precision)

{% else %}

    -- Map each cutoff from the validation scale to the live model scale, by the offset of the nearest step.
    select
        scenarios.*,
        constrained.is_feasible,
        {% for name, source_column in {
            'cutoff': 'constrained.list_cutoff', 'recall_cutoff': 'constrained.recall_cutoff'
        }.items() %}
            {{ source_column }} + (
                select
                    arg_min(
                        steps.cutoff - steps.validation_cutoff, abs(steps.validation_cutoff - {{ source_column }})
                    )
                from {{ live_curve }} as steps
            ) as {{ name }},
        {% endfor %}
    from scenarios
    inner join {{ constrained_cutoffs }} as constrained
        on scenarios.scenario = constrained.scenario
    where constrained.score_set = 'main' and constrained.policy = {{ churnline.get_recommended_policy() }}

{% endif %}
