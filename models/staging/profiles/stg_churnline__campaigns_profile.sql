{{ config(enabled=churnline.has_campaigns()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set default_campaigns = ref('demo_churnline__campaigns') if churnline.is_demo()
    else churnline.select_no_launches() %}
{% set input = churnline.open_input('campaigns', default=default_campaigns) %}

{% set is_given = churnline.has_input('campaigns') %}
{% set launch_columns = {} %}
{% for name in churnline.list_launch_columns() %}
    {% do launch_columns.update({name: churnline.find_column(input, name)}) %}
{% endfor %}
{% set id = churnline.get_id_column(input) if is_given and churnline.get_setting('campaigns_id_column')
    else churnline.get_configured_or_default_column(input, 'customer_id_column', 'customer_id') %}
{% set date = churnline.get_configured_or_default_column(input, 'prediction_date_column', 'prediction_date') %}
{% set is_launched = launch_columns.model_id.exists %}
{% set value = launch_columns.customer_value if is_launched else churnline.get_value_column(input) %}
{% set arm = launch_columns.arm if is_launched else churnline.get_column(input, 'arm_column') %}
{% set is_label_optional = is_launched or churnline.has_scores() and id.exists and date.exists %}
{% set label = churnline.get_column(input, 'campaigns_label_column')
    if is_given and churnline.get_setting('campaigns_label_column')
    else churnline.get_column(
        input, 'label_column', optional=churnline.get_setting('label_column') if is_label_optional
    ) %}

{% do churnline.profile_field(input, 'id', id, 'id') %}
{% do churnline.profile_field(input, 'date', date, 'date') %}
{% do churnline.profile_field(input, 'arm', arm, 'category') %}
{% do churnline.profile_field(input, 'label', label, 'boolean') %}
{% do churnline.profile_field(input, 'value', value, 'number') %}
{% if is_given %}
    {% do churnline.profile_field(input, 'stratum', churnline.get_column(input, 'strata_column'), 'category') %}
{% endif %}
{% for read_as, names in {
    'text': ['campaign', 'scenario', 'list_scenario', 'model_id'] + (['reasons', 'owner'] if is_launched else []),
    'number': ['probability', 'contact_cost', 'incentive_cost', 'holdout_share']
        + (['expected_saving'] if is_launched else []),
    'date': ['label_from', 'label_until'] + (['contact_deadline'] if is_launched else []),
}.items() %}
    {% for name in names %}
        {% do churnline.profile_field(input, name, launch_columns[name], read_as) %}
    {% endfor %}
{% endfor %}
{% do churnline.profile_field(input, 'run_id', churnline.find_column(input, 'churnline_run_id')) %}
{% do churnline.profile_features(input, other_than=[id, date, value, arm, label] + launch_columns.values() | list) %}

{{ churnline.select_profile(input) }}
