{#
    Sample weights: holdout rows represent contacted customers, and rows of a downsampled class represent the whole
    class.
#}

{# `rows` with was_contacted and weight. `weights` is int_churnline__weights, or undefined if that model is disabled. #}
{% macro add_weights(rows, weights, key='customer_id') -%}
    {% if weights %}
        select
            unweighted.*,
            coalesce(weights.was_contacted, false) as was_contacted,
            case when weights.was_contacted then 1 else coalesce(weights.weight, 1) end as weight
        from {{ rows }} as unweighted
        left join {{ weights }} as weights
            on
                unweighted.{{ key }} = weights.customer_key
                and unweighted.prediction_date is not distinct from weights.prediction_date
    {% else %}
        select *, false as was_contacted, 1 as weight from {{ rows }}
    {% endif %}
{%- endmacro %}


{% macro repeat_by_weight(scores) -%}
    {% if churnline.has_weights() %}cross join lateral range({{ scores }}.weight){% endif %}
{%- endmacro %}


{# One row per campaign and customer. arm_weight is the inverse probability weight of a holdout in its stratum. #}
{% macro select_campaign_arms(campaigns) -%}
    select
        customer_id,
        prediction_date as launched_on,
        churnline_label_until as label_until,
        churnline_is_control as is_control,
        count(*) over by_stratum / greatest(count(*) filter (where churnline_is_control) over by_stratum, 1)
            as arm_weight
    from {{ campaigns }}
    window by_stratum as (partition by churnline_campaign, churnline_stratum, churnline_is_repeat)
{%- endmacro %}


{#
    `rows` with was_contacted and arm_weight, from the campaigns that overlap each row's label window. A `join_type` of
    inner drops the rows that are in none.
#}
{% macro join_campaign_arms(rows, campaigns, settings, join_type) -%}
    select
        labelled.*,
        not bool_and(arms.is_control) as was_contacted,
        least(coalesce(product(arms.arm_weight), 1), 10000) as arm_weight
    from {{ rows }} as labelled
    cross join {{ settings }} as settings
    {{ join_type }} join ({{ churnline.select_campaign_arms(campaigns) }}) as arms
        on
            labelled.customer_id = arms.customer_id
            and coalesce(
                labelled.prediction_date + settings.gap_days + 1 < arms.label_until
                and labelled.prediction_date + settings.gap_days + 1 + settings.label_days > arms.launched_on,
                true
            )
    group by all
{%- endmacro %}
