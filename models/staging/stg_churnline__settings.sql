{{ config(
    enabled=churnline.is_active(),
    pre_hook='{{ churnline.start_build_log() }}',
    post_hook=[churnline.after_build('{{ churnline.apply_resources() }}'), '{{ churnline.clear_if_empty_run() }}'],
) }}

{{ churnline.validate_project() }}
{{ churnline.validate_project_vars() }}
{{ churnline.validate_input_combination() }}
{{ churnline.log_settings() }}

{% set settings = churnline.list_declared_settings() %}
{% set settings = settings | selectattr('on_spark') | list if churnline.is_spark() else settings %}

with typed as (
    select
        {% for setting in settings %}
            {{ churnline.cast_setting(setting) }} as {{ setting.name ~ (',' if not loop.last) }}
        {% endfor %}
)

select
    {% for setting in settings %}
        {% set raw_value = churnline.get_setting_text(setting) %}
        case
            when
                {{ setting.name }} is null and {{ setting.get('is_required', false) or raw_value is not none }}
                or ({{ setting.get('check', 'true') }}) is {{ 'not true' if setting.is_required else 'false' }}
                then {{ churnline.build_error_expression(
                    'Setting ' ~ setting.name ~ ' is {}. It must be ' ~ setting.get('expected', 'text') ~ '.',
                    churnline.quote_literal('not set' if raw_value is none else '"' ~ raw_value ~ '"')
                ) }}
            else {{ setting.name }}
        end as {{ setting.name }},
    {% endfor %}
    -- Not a setting: it tells int_churnline__fit to store the test model.
    {{ churnline.is_analysis_enabled('importance') }} as needs_test_model
from typed
