{# Customer value, segment and owner. Any input except events may supply them, and the first takes precedence. #}
{% macro read_value_and_segment(input) -%}
    nullif({{ churnline.read_number(churnline.get_field(input, 'value')) }}, 'nan'::double) as churnline_value,
    {{ churnline.read_category(churnline.get_field(input, 'segment')) }} as churnline_segment,
    {{ churnline.read_owner(churnline.get_field(input, 'owner')) }} as churnline_owner
{%- endmacro %}


{# A numeric owner is an id, so 12.0 is 12. #}
{% macro read_owner(column) -%}
    ({{ churnline.read_id(column) if churnline.is_numeric(column) else churnline.read_category(column) }})::string
{%- endmacro %}
