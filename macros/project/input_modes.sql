{# Which inputs are set, and the input mode that they imply. #}

{# var() would render a ref(), and so add a dependency to the calling model. #}
{% macro is_input_set(name) -%}
    {{ return(var.has_var('churnline_' ~ name)) }}
{%- endmacro %}


{% macro list_given_inputs() -%}
    {% set names = [] %}
    {% for name in [
        'scores', 'customers', 'panel', 'subscriptions', 'events', 'attributes', 'extra_features', 'campaigns'
    ] if churnline.is_input_set(name) %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{%- endmacro %}


{# The vars that only the command sets. #}
{% macro list_command_inputs() -%}
    {{ return([
        'file_notes', 'event_files', 'panel_return_curve', 'panel_input_coverage', 'history_files', 'launches', 'model_draft',
    ]) }}
{%- endmacro %}


{% macro list_inputs() -%}
    {% set demo_inputs = ['subscriptions', 'events', 'attributes', 'campaigns'] %}
    {{ return(churnline.list_given_inputs() or (demo_inputs if churnline.is_demo() else [])) }}
{%- endmacro %}


{# The input that defines the customers and their churn labels. #}
{% macro get_input_mode() -%}
    {% set modes = churnline.list_inputs() | reject('in', ['attributes', 'extra_features']) | list %}
    {{ return(modes[0] if modes else none if churnline.is_installed_package() else 'scores') }}
{%- endmacro %}


{% macro builds_cohorts() -%}
    {{ return(churnline.get_input_mode() in ['subscriptions', 'events']) }}
{%- endmacro %}


{% macro has_dates() -%}
    {{ return(churnline.get_input_mode() in ['panel', 'subscriptions', 'events']) }}
{%- endmacro %}


{# A panel may have been built from subscriptions. #}
{% macro has_renewals() -%}
    {{ return(churnline.get_input_mode() in ['panel', 'subscriptions']) }}
{%- endmacro %}


{% macro list_usable_inputs() -%}
    {{ return({
        'scores': ['scores'],
        'customers': ['customers'],
        'panel': ['panel', 'attributes', 'extra_features'],
        'subscriptions': ['subscriptions', 'events', 'attributes', 'extra_features'],
        'events': ['events', 'attributes', 'extra_features'],
    }.get(churnline.get_input_mode(), []) + ['campaigns']) }}
{%- endmacro %}


{% macro has_input(name) -%}
    {{ return(name in churnline.list_inputs() and name in churnline.list_usable_inputs()) }}
{%- endmacro %}


{# The inputs that this build reads. #}
{% macro list_staged_inputs() -%}
    {{ return(
        churnline.list_inputs()
        + (['costs'] if churnline.is_input_set('costs') or churnline.is_demo() else [])
        + (['exchange_rates'] if churnline.has_exchange_rates() else [])
        + (['owners'] if churnline.has_owner_capacities() else [])
        + (['contacts'] if churnline.has_contacts() else [])
        + (['suppress'] if churnline.is_input_set('suppress') else [])
    ) }}
{%- endmacro %}
