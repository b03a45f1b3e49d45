# The anchors are made from macros/project/enabling.sql by `make generated`.
anchors:
  - &is_demo >-
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {{ is_demo | as_bool }}
  - &has_billing_system >-
    {%- set has_billing_system = (var('churnline_subscriptions', false) is not false) and
    ((var('churnline_billing_system')) | string | lower not in ['none', 'false', '[]', '']) -%}
    {{ has_billing_system | as_bool }}
  - &has_currency_exponents >-
    {%- set has_billing_system = (var('churnline_subscriptions', false) is not false) and
    ((var('churnline_billing_system')) | string | lower not in ['none', 'false', '[]', '']) -%}
    {%- set has_exchange_rates = (var('churnline_subscriptions', false) is not false) and
    (var('churnline_exchange_rates', false) is not false) -%}
    {%- set has_currency_exponents = has_billing_system or has_exchange_rates -%}
    {{ has_currency_exponents | as_bool }}

seeds:
  - name: demo_churnline__costs
    description: The costs of the simulated business.
    config:
      enabled: *is_demo
      tags: [churnline, evaluate]
      column_types: {save_rate: "decimal(2,1)"}

  - name: stg_churnline__billing_columns
    description: >-
      One row per billing system, export and field. The first export whose id, start and end are in
      the input applies. `get_subscription_fields` lists the fields.
    config:
      enabled: *has_billing_system
      tags: [churnline, prepare]
    columns:
      - name: column_names
        description: >-
          Alternatives, separated by `|`. The first that has a value is read. A dot also reaches
          into JSON or a struct, and `[]` gives a row for each element of an array.
      - name: currency_unit
        description: For `mrr`, whether the amount is in the `minor` or the `major` unit.
      - name: price_basis
        description: >-
          For `mrr`, whether the amount is per `month`, per `unit` and billing interval, or per
          invoice `line`.

  - name: stg_churnline__billing_values
    description: >-
      One row per billing system, field and value. The meaning of a status is one of the states that
      `get_usual_statuses` lists.
    config:
      enabled: *has_billing_system
      tags: [churnline, prepare]

  - name: stg_churnline__currency_exponents
    description: >-
      One row per billing system and currency whose minor unit is not a hundredth. The rows of
      `other` follow ISO 4217, from which each vendor departs.
    config:
      enabled: *has_currency_exponents
      tags: [churnline, prepare]
