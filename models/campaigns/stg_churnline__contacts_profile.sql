{{ config(enabled=churnline.has_contacts()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('contacts') %}

{% for field, names in churnline.get_contact_column_names().items() %}
    {% set column = churnline.find_first_filled_column(input, names) %}
    {% if not column.exists and field not in ['campaign', 'task_status'] %}
        {{ churnline.raise_validation_error(
            'Input contacts has none of the columns ' ~ names | unique | join(', ') ~ '. Its columns are: '
            ~ input.columns | join(', ', 'name') | truncate(600) ~ '. It needs customer_id, contacted_at and status.'
        ) }}
    {% endif %}
    {% do churnline.profile_field(input, field, column, {'id': 'id', 'time': 'time'}.get(field, 'text')) %}
{% endfor %}

{{ churnline.select_profile(input) }}
