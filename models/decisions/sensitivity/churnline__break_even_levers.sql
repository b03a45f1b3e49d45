{{ config(enabled=churnline.prices_cutoffs()) }}

with scenarios as (
    select *, coalesce(incentive_cost, 0) as incentive from {{ ref('churnline__scenarios') }}
    where save_rate is not null
),

calibration as (
    select * from {{ ref('int_churnline__calibration') }}
),

recommendations as (
    select * from {{ ref('churnline__recommendations') }}
),

-- Precision at the recommended cutoff, and at the top step of the calibration curve.
precisions as (
    select
        scenario,
        precision,
        (select max(probability) from calibration) as top_precision
    from recommendations
)

select
    scenario,
    scenarios.save_rate,
    scenarios.contact_cost,
    {% for precision_column, prefix in [('precision', 'break_even'), ('top_precision', 'any_cutoff')] %}
        (contact_cost + (1 - {{ precision_column }}) * incentive)
        / nullif({{ precision_column }} * greatest(customer_value - incentive, 0), 0) as {{ prefix }}_save_rate,
        contact_cost + {{ churnline.compute_expected_saving(precision_column, 'null', 'scenarios') }}
            as {{ prefix }}_contact_cost,
    {% endfor %}
from scenarios
inner join precisions using (scenario)
