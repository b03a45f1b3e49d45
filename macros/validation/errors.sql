{# Invalid input fails the build with one message. The CLI extracts it by the delimiters below. #}

{% macro raise_error(message) -%}
    {{ exceptions.raise_compiler_error('[churnline] ' ~ message ~ ' [stopped]') }}
{%- endmacro %}


{# raise_error for models. Does nothing if introspection is unavailable, since the input has not been read. #}
{% macro raise_validation_error(message) -%}
    {{ churnline.raise_error(message) if churnline.can_introspect() }}
{%- endmacro %}


{# raise_error as a SQL expression. Each extra argument is SQL that fills a {} placeholder in `message`. #}
{% macro build_error_expression(message) -%}
    {%- if churnline.is_empty_run() and model.name != 'stg_churnline__settings' -%}
        null
    {%- else -%}
        {{ churnline.build_error_call("'[churnline] ' || " ~ churnline.format_message(message, *varargs) ~ " || ' [stopped]'") }}
    {%- endif -%}
{%- endmacro %}


{% macro format_count(number, noun) -%}
    {{ return('{:,} {}{}'.format(number | int, noun, '' if number == 1 else 's')) }}
{%- endmacro %}
