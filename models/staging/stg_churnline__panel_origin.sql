{{ config(enabled=churnline.get_input_mode() == 'panel') }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('panel') %}
{% set column = churnline.find_column(input, 'churnline_origin') %}
{% set summary = churnline.fetch_first_row(
    'select count(*) as rows, count(origin) as origins, max(origin) as origin from (select nullif('
    ~ column.sql ~ "::varchar, '') as origin from " ~ column.subquery ~ ')'
) if column.exists %}

{% if summary %}
    {% set origin = fromjson(summary.origin or '{}', {}) %}
    {% if summary.origins != 1 or summary.rows != origin.rows %}
        {{ churnline.raise_validation_error(
            'Input panel has ' ~ churnline.format_count(summary.rows, 'row')
            ~ ', which is not exactly one complete panel'
            ~ (' (' ~ churnline.format_count(origin.rows, 'row') ~ ')' if origin.rows)
            ~ '. Pass all the files of one run, and no others.'
        ) }}
    {% elif origin.format > churnline.get_panel_format() %}
        {{ churnline.raise_validation_error('Input panel was built by a newer churnline. Upgrade to read it.') }}
    {% endif %}

    {# A setting missing from origin.settings was added after the panel was built, so assume its default. #}
    {% set panel_settings = dict(
        churnline.get_panel_settings(defaults=true), complete_before=origin.complete_before
    ) %}
    {% do panel_settings.update(origin.settings) %}
    {% set current_settings = dict(
        churnline.get_panel_settings(),
        complete_before=(churnline.get_setting('complete_before') or origin.complete_before) | string
    ) %}
    {% set mismatches = [] %}
    {% for name, current_value in current_settings.items() if current_value != panel_settings[name] %}
        {% do mismatches.append(
            name ~ ' is "' ~ current_value ~ '", but the panel was built with "' ~ panel_settings[name] ~ '"'
        ) %}
    {% endfor %}
    {% if mismatches %}
        {{ churnline.raise_validation_error(
            'Setting ' ~ mismatches | join('; ') ~ '. Use the same settings to build and to evaluate the panel.'
        ) }}
    {% endif %}
{% endif %}

select {{ churnline.quote_literal(summary.origin if summary else none) }}::varchar as origin
