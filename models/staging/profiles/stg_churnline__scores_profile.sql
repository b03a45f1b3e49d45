{{ config(enabled=churnline.get_input_mode() == 'scores') }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('scores') %}

{% do churnline.profile_field(
    input, 'id', churnline.get_column(input, 'customer_id_column', optional='customer_id'), 'id'
) %}
{% do churnline.profile_field(
    input, 'date', churnline.get_column(input, 'prediction_date_column', optional='prediction_date'), 'date'
) %}
{% do churnline.profile_field(input, 'score', churnline.get_column(input, 'score_column'), 'number') %}
{% do churnline.profile_field(input, 'label', churnline.get_column(input, 'label_column'), 'boolean') %}
{% do churnline.profile_field(
    input, 'split', churnline.get_column(input, 'split_column', optional='split'), 'category'
) %}
{% for name in churnline.get_list_setting('compare_columns') %}
    {% set column = churnline.get_required_column(input, name, 'compare_columns') %}
    {% do churnline.record_parse_options(column, role='compare') %}
    {% do churnline.profile_field(input, 'score_' ~ loop.index, column, 'number') %}
{% endfor %}
{% set renewal = churnline.find_column(input, churnline.get_setting('renewal_column')) %}
{% do churnline.profile_field(input, 'renewal', renewal, 'date') %}
{% do churnline.profile_value_and_segment(input) %}

{{ churnline.select_profile(input) }}
