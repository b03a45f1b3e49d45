{{ config(enabled=churnline.fits_model()) }}

{% if churnline.is_analysis_enabled('survival') %}

    with fits as (
        select * from {{ ref('int_churnline__survival_fits') }}
    ),

    folds as (
        select * from {{ ref('int_churnline__folds') }}
    ),

    customers as (
        select * from {{ ref('int_churnline__customers') }}
    ),

    models as (
        select * from {{ ref('churnline__survival_models') }}
    )

    select
        customers.customer_id,
        fits.model,
        models.is_best,
        {% for days in [30, 90, 365] %}
            max(fits.value) filter (where fits.measure = 'stay_{{ days }}') as stay_{{ days }}_days,
        {% endfor %}
    from fits
    inner join folds on fits.row_id = folds.row_id
    inner join customers on folds.customer_key = customers.customer_key
    inner join models on fits.model = models.model
    group by folds.row_id, customers.customer_id, fits.model, models.is_best

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    {{ churnline.select_no_rows() }}
{% endif %}
