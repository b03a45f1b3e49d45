{% macro get_days_per_month() -%}
    {{ return(365.25 / 12) }}
{%- endmacro %}


{#
    The rows of `tenures`, each with the expected discounted paid months over the next `horizon` months, conditional
    on survival to its tenure_month.
#}
{% macro add_expected_months(tenures, tenure_months, horizon, discount_rate='0') -%}
    select
        tenures.*,
        fsum(
            exp(future_month.log_survival - start_month.log_survival) * future_month.paid_share
            / (1 + {{ discount_rate }}) ** ((future_month.tenure_month - start_month.tenure_month + 0.5) / 12)
        ) as expected_months
    from {{ tenures }} as tenures
    inner join {{ tenure_months }} as start_month
        on tenures.tenure_month = start_month.tenure_month
    inner join {{ tenure_months }} as future_month
        on start_month.tenure_month <= future_month.tenure_month
        and start_month.tenure_month + {{ horizon }} > future_month.tenure_month
    group by all
{%- endmacro %}


{# The value lost if the customer in `customers` churns, under the scenario in `costs`. Requires join_estimates. #}
{% macro compute_value_at_stake(customers, costs) -%}
    coalesce(
        {{ customers }}.customer_value,
        {{ 'estimates.customer_value,' if churnline.may_estimate_values() }}
        {{ costs }}.customer_value / {{ costs }}.lost_share
    ) * {{ customers }}.lost_share
{%- endmacro %}


{# `estimates` is churnline__customer_values, or undefined if that model is disabled. #}
{% macro join_estimates(estimates, customers, costs) -%}
    {% if estimates %}
        left join {{ estimates }} as estimates
            on
                coalesce({{ costs }}.measured_from, {{ costs }}.scenario) = estimates.scenario
                and {{ customers }}.customer_id = estimates.customer_id
    {% endif %}
{%- endmacro %}


{# Whether the SQL expression `feature` names the column of customer values. #}
{% macro is_value_column(feature) -%}
    regexp_replace(lower({{ feature }}), '[\s_.-]', '', 'g')
    in ('customervalue', {{ churnline.quote_literal(churnline.normalize_name(churnline.get_setting('value_column'))) }})
{%- endmacro %}
