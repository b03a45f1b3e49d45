{{ config(enabled=churnline.has_input('attributes')) }}

{% set attributes = ref('stg_churnline__attributes') %}

with cohorts as (
    select * from {{ ref('int_churnline__split_assignments') }}
),

versions as (
    select
        cohorts.prediction_date,
        attributes.*
    from cohorts
    inner join {{ attributes }} as attributes
        on
            cohorts.customer_id = attributes.customer_id
            and coalesce(cohorts.prediction_date >= attributes.churnline_valid_from, true)
            and coalesce(cohorts.prediction_date < attributes.churnline_valid_to, true)
    -- Take every column from the newest version, so that a value that was set to null stays null.
    qualify row_number() over (
        partition by cohorts.row_id order by attributes.churnline_valid_from desc
    ) = 1
)

select
    {% for feature in churnline.list_feature_columns(attributes) %}
        {{ feature.sql }},
    {% endfor %}
    customer_id,
    prediction_date,
    churnline_value,
    churnline_segment
from versions
where not churnline_is_deleted
