{# A package cannot list the root project's vars, so this reads the files that declare them. #}
{% macro validate_project_vars() -%}
    {% set is_readable = churnline.is_installed_package() and not churnline.is_spark() and churnline.fetch_first_row(
        "select 1 where current_setting('enable_external_access') and current_setting('disabled_filesystems') = ''"
    ) %}
    {% set directory = modules.re.sub('([*?[])', '[\\1]', invocation_args_dict.get('project_dir', '.') | string) %}
    {% set known_names = [] %}
    {% for name in var('churnline__names').split() + churnline.list_command_inputs() %}
        {% do known_names.append('churnline_' ~ name) %}
    {% endfor %}

    {% for file_name in ['dbt_project.yml', 'vars.yml'] if is_readable %}
        {% set file = churnline.fetch_first_row('select content from read_text(' ~ churnline.quote_literal(directory ~ '/' ~ file_name) ~ ')') %}
        {% set variables = (fromyaml(file.content or '{}', {}) or {}).get('vars') or {} %}
        {% for name in variables.get(project_name) or {} if name in known_names and not var.has_var(name) %}
            {{ churnline.raise_validation_error(
                file_name ~ ' sets the var ' ~ name ~ ' only for the project ' ~ project_name ~ ', so churnline cannot read it.'
                ~ ' Move it directly under vars.'
            ) }}
        {% endfor %}

        {% set scoped_names = (variables.get('churnline') or {}) | list %}
        {% for name in (variables | list + scoped_names) | map('string') if name not in known_names %}
            {% set prefix, _, suffix = name.lower().replace('-', '_').partition('_') %}
            {% if name in scoped_names or suffix and (prefix == 'churnline' or 'churnline_' ~ suffix in known_names and churnline.fetch_first_row(
                'select 1 where damerau_levenshtein(' ~ churnline.quote_literal(prefix) ~ ", 'churnline') <= 2"
            )) %}
                {{ churnline.raise_validation_error(
                    file_name ~ ' has the var ' ~ name ~ ', which is not a setting or input of churnline. Check its spelling.'
                ) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
{%- endmacro %}
