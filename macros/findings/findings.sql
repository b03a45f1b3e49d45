{#
    The select list for the catalogue finding `name`. `subject` is SQL. Each placeholder in the message
    template is filled from the column of that name, or from the SQL in the keyword argument of that name.
#}
{% macro select_finding(name, subject) -%}
    {%- set entry = churnline.get_finding_entry(name) -%}
    {%- set tokens = modules.re.split('\\{(\\w+):?(.*?)\\}', entry.message ~ ' ' ~ entry.get('advice', '')) -%}
    {%- set message, values = [tokens[0]], [] -%}
    {%- for key, format_spec, text in tokens[1:] | batch(3) -%}
        {%- set value = kwargs.get(key, key) -%}
        {%- if format_spec == 'money' -%}
            {%- do values.append(churnline.format_money(value)) -%}
            {%- do message.append('{}' ~ text) -%}
        {%- elif format_spec.endswith('%') -%}
            {%- do values.append('100 * (' ~ value ~ ')') -%}
            {%- do message.append('{:' ~ format_spec[:-1] ~ 'f}%' ~ text) -%}
        {%- else -%}
            {%- do values.append(value) -%}
            {%- do message.append('{' ~ (':' ~ format_spec if format_spec) ~ '}' ~ text) -%}
        {%- endif -%}
    {%- endfor -%}
    '{{ name }}' as finding,
    '{{ kwargs.get('severity', entry.severity) }}' as severity,
    ({{ subject }})::string as subject,
    {{ churnline.format_message(message | join, *values) }} as message
{%- endmacro %}


{% macro get_finding_entry(name) -%}
    {% for entries in churnline.get_findings_catalogue().values() if name in entries %}
        {{ return(entries[name]) }}
    {% endfor %}
    {{ return(none) }}
{%- endmacro %}


{# Logs up to 20 warning messages, since the dbt test reports only their count. #}
{% macro log_warnings() -%}
    {% for row in churnline.fetch_rows('select * from ' ~ this ~ " where severity = 'warning' limit 20") %}
        {% do log('churnline warning ' ~ row.finding ~ ': ' ~ row.message, info=true) %}
    {% endfor %}
{%- endmacro %}


{# An empty first branch for a union whose other branches may all be disabled. #}
{% macro select_no_findings() -%}
    select null::string as finding, null::string as severity, null::string as subject, null::string as message
    where false
{%- endmacro %}


{# Formats an amount for a message: 3 significant digits, or whole units from 100, never with an exponent. #}
{% macro format_money(value) -%}
    if(abs({{ value }}) >= 100, format('{:,.0f}', {{ value }}), format('{:.3g}', round({{ value }}, 4) + 0))
{%- endmacro %}


{# Maps each group of findings that requires the source history to whether it applies. #}
{% macro get_history_finding_groups() -%}
    {{ return({
        'skipped_row': churnline.has_dates(),
        'billing': churnline.has_input('subscriptions'),
        'event': churnline.has_input('events'),
        'cohort': churnline.has_dates() and not churnline.is_score_only(),
        'departure': churnline.has_input('events') and not churnline.is_score_only(),
    }) }}
{%- endmacro %}
