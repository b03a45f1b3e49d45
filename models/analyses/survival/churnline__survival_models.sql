{{ config(enabled=churnline.fits_model()) }}

{% if churnline.is_analysis_enabled('survival') %}

    with fits as (
        select * from {{ ref('int_churnline__survival_fits') }}
    )

    select
        model,
        max(value) filter (where measure = 'training') as training_concordance,
        max(value) filter (where measure = 'held_out') as held_out_concordance,
        row_number() over (order by held_out_concordance desc, model asc) = 1 as is_best
    from fits
    where measure in ('training', 'held_out')
    group by model
    order by model

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    {{ churnline.select_no_rows() }}
{% endif %}
