{# The campaign columns that a launch stores in addition to each customer's features. #}
{% macro list_launch_columns() -%}
    {{ return([
        'campaign', 'scenario', 'list_scenario', 'arm', 'score', 'probability', 'model_id', 'customer_value',
        'contact_cost', 'incentive_cost', 'holdout_share', 'label_from', 'label_until', 'reasons', 'owner',
        'contact_deadline', 'expected_saving',
    ]) }}
{%- endmacro %}


{#
    Cost parameters, defaulting from the cost matrix: a false negative costs the customer value, and a false
    positive costs one contact.
#}
{% macro select_cost_parameters(costs) -%}
    coalesce({{ costs }}.customer_value, {{ costs }}.cost_fn - coalesce({{ costs }}.cost_tn, 0))::double as customer_value,
    coalesce({{ costs }}.contact_cost, {{ costs }}.cost_fp - coalesce({{ costs }}.cost_tn, 0))::double as contact_cost,
    coalesce({{ costs }}.incentive_cost, 0) as incentive_cost
{%- endmacro %}


{# Whether `probability` is in the risk range of the campaigns of `offer`. True if they recorded no risks. #}
{% macro is_in_trial_range(probability, offer) -%}
    coalesce({{ probability }} between {{ offer }}.tried_risk_from and {{ offer }}.tried_risk_to, true)
{%- endmacro %}


{% macro hash_to_unit_interval(text) -%}
    (('0x' || left(md5({{ text }}), 8))::bigint / 2 ** 32)
{%- endmacro %}


{# The number of failed attempts after which a customer leaves the work queue. #}
{% macro get_max_attempts() -%}
    {{ return(3) }}
{%- endmacro %}


{# In a window ordered by priority: the rows before this one that are contacts. Holdouts take no capacity. #}
{% macro count_earlier_contacts(is_contact, window) -%}
    {#- In DuckDB 2.0, a running count(*) with a filter takes quadratic time. -#}
    count(case when {{ is_contact }} then 1 end) over {{ window }} - ({{ is_contact }})::integer
{%- endmacro %}
