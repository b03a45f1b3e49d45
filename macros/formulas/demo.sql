{# A deterministic uniform sample from (0, 1) for the demo data. #}
{% macro draw_uniform(purpose, key) -%}
    ((md5_number_upper(concat_ws(' ', '{{ purpose }}', {{ key }})) % 1000000 + 0.5) / 1000000)
{%- endmacro %}
