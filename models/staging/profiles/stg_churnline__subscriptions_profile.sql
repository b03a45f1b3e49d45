{{ config(enabled=churnline.has_input('subscriptions')) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set demo_subscriptions = ref('demo_churnline__subscriptions') if churnline.is_demo() %}
{% set billing_columns = ref('stg_churnline__billing_columns') if churnline.has_billing_system() %}

{% set exports = churnline.fetch_billing_exports(billing_columns) if billing_columns else {} %}
{% set names = [] %}
{% for export in exports.values() %}
    {% do names.extend(export.values() | sum('names', [])) %}
{% endfor %}
{% set input = churnline.open_input('subscriptions', default=demo_subscriptions, nested_names=names) %}
{% do churnline.profile_subscriptions(input, churnline.detect_billing_export(input, exports)) %}

{{ churnline.select_profile(input) }}
