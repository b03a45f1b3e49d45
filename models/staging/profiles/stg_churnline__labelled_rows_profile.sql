{{ config(enabled=churnline.get_input_mode() in ['customers', 'panel']) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set panel_origin = ref('stg_churnline__panel_origin') if churnline.get_input_mode() == 'panel' %}
{% set name = 'panel' if churnline.get_input_mode() == 'panel' else 'customers' %}
{% set origin = churnline.fetch_panel_origin(panel_origin) if name == 'panel' else {} %}
{% set input = churnline.open_input(name) %}

{#- A panel built by churnline has fixed column names, and its features are already typed. #}
{% if origin %}
    {% set id = churnline.find_column(input, 'customer_id') %}
    {% set date = churnline.find_column(input, 'prediction_date') %}
    {% set label = churnline.find_column(input, 'is_churned') %}
{% else %}
    {% set id = churnline.get_column(input, 'customer_id_column', optional='customer_id' if name != 'panel') %}
    {% set date = churnline.get_column(input, 'prediction_date_column') if name == 'panel'
        else churnline.find_column(input, none) %}
    {% set label = churnline.get_column(
        input, 'label_column', optional=churnline.get_setting('label_column') if churnline.is_score_only()
    ) %}
{% endif %}
{% set split = churnline.find_column(input, none) if origin
    else churnline.get_column(input, 'split_column', optional='split') %}
{% set split_date = churnline.get_column(input, 'split_date_column') %}
{% set duration = churnline.get_column(input, 'duration_column') %}
{% if split.exists and split_date.exists %}
    {{ churnline.raise_validation_error(
        'Input customers has a split column, which conflicts with split_date_column. Remove one of them.'
    ) }}
{% endif %}

{% do churnline.profile_field(input, 'id', id, 'id') %}
{% do churnline.profile_field(input, 'date', date, 'date') %}
{% do churnline.profile_field(input, 'label', label, 'boolean') %}
{% do churnline.profile_field(input, 'split', split, 'category') %}
{% do churnline.profile_field(input, 'split_date', split_date, 'date') %}
{% do churnline.profile_field(input, 'duration', duration, 'number') %}
{% if origin %}
    {% do churnline.profile_field(input, 'origin', churnline.find_column(input, 'churnline_origin')) %}
    {% do churnline.profile_field(input, 'value', churnline.find_column(input, 'churnline_value'), 'number') %}
    {% do churnline.record_parse_options(churnline.find_column(input, 'churnline_segment'), role='segment') %}
    {% do churnline.profile_field(input, 'segment', churnline.find_column(input, 'churnline_segment'), 'category') %}
    {% do churnline.profile_field(input, 'owner', churnline.find_column(input, 'churnline_owner'), 'text') %}
    {% do churnline.profile_field(input, 'renewal', churnline.find_column(input, 'churnline_renewal_on'), 'date') %}
{% else %}
    {% do churnline.profile_value_and_segment(input) %}
    {% set renewal = churnline.find_column(input, churnline.get_setting('renewal_column')) %}
    {% do churnline.profile_field(input, 'renewal', renewal, 'date') %}
{% endif %}
{% do churnline.profile_features(input, [id, date, label, split], origin.features or {}) %}

{{ churnline.select_profile(input) }}
