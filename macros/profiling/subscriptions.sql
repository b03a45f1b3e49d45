{# Assigns the columns of the input subscriptions to the fields of get_subscription_fields. #}

{# The rows of stg_churnline__billing_columns for billing_system, by export and field. #}
{% macro fetch_billing_exports(billing_columns) -%}
    {% set system, exports = churnline.get_billing_system(), {} %}
    {% set rows = churnline.fetch_rows('select * from ' ~ billing_columns.render()) %}
    {% for row in rows if row.billing_system == system %}
        {% do exports.setdefault(row.export | string, {}).update({row.field | string: {
            'names': row.column_names.split('|'), 'currency_unit': row.currency_unit, 'price_basis': row.price_basis,
        }}) %}
    {% else %}
        {{ churnline.raise_validation_error(
            'Setting billing_system is "' ~ churnline.get_setting('billing_system') ~ '". It must be '
            ~ rows | map(attribute='billing_system') | unique | sort | join(' or ') ~ '. For any other export, remove it.'
        ) }}
    {% endfor %}
    {{ return(exports) }}
{%- endmacro %}


{% macro get_billing_system() -%}
    {{ return(churnline.get_setting('billing_system') | string | trim | lower) }}
{%- endmacro %}


{# The fields of the export that `input` is. Exports of invoice lines are tried first, since they may be joined to others. #}
{% macro detect_billing_export(input, exports) -%}
    {% set matches, expected = [], [] %}
    {% for name, export in exports | dictsort %}
        {% set start = churnline.find_subscription_column(input, 'start', export) %}
        {% set end = churnline.find_subscription_column(input, 'end', export) %}
        {% do matches.insert(0 if export.mrr.price_basis == 'line' else matches | length, export) if start.exists and end.exists %}
        {% do expected.append(export.start.names[0] ~ ' and ' ~ export.end.names[0] ~ ' (' ~ name ~ ')') %}
    {% endfor %}
    {% if exports and not matches %}
        {{ churnline.raise_validation_error(
            'Input subscriptions is no known export of ' ~ churnline.get_billing_system() ~ ', which has the columns '
            ~ expected | join(', or ') ~ '. Its columns are: ' ~ input.columns | join(', ', 'name') | truncate(600)
            ~ '. Export those columns too, or set start_column and end_column.'
        ) }}
    {% endif %}
    {{ return(matches | first | default({})) }}
{%- endmacro %}


{% macro profile_subscriptions(input, export) -%}
    {% set id = churnline.find_subscription_id_column(input, export) %}
    {% do churnline.profile_field(input, 'id', churnline.record_parse_options(id, role='customer_id'), 'id') %}
    {% do churnline.profile_field(input, 'value', churnline.get_value_column(input), 'number') %}
    {% do churnline.profile_field(input, 'owner', churnline.get_owner_column(input), 'category') %}
    {% set trial = churnline.get_column(input, 'trial_column') %}
    {% set has_trial_dates = trial.exists and churnline.contains_dates(trial) %}
    {% do churnline.profile_field(input, 'trial_end' if has_trial_dates else 'trial', trial, 'date' if has_trial_dates else 'boolean') %}

    {% set found_fields = (['value'] if churnline.get_field(input, 'value').exists else []) + (['trial_end'] if has_trial_dates else []) %}
    {% for field, entry in churnline.get_subscription_fields().items()
        if field not in found_fields and (not entry.needs or entry.needs | select('in', found_fields) | list) %}
        {% set column = churnline.find_subscription_column(input, field, export) %}
        {% if column.exists %}
            {% do found_fields.append(field) %}
            {% do column.parse_options.setdefault('role', field) %}
            {% do churnline.profile_field(input, field, column, entry.read_as) %}
        {% endif %}
        {% if column.exists and field == 'mrr' %}
            {% do churnline.profile_price(input, column, export) %}
            {% do found_fields.append('price') if column.parse_options.price_basis in ['unit', 'unknown'] %}
        {% endif %}
    {% endfor %}
    {% do churnline.profile_field(input, 'segment', churnline.get_segment_column(input), 'category') %}

    {% for field in ['mrr', 'value'] %}
        {% do churnline.validate_currency_symbols(input, churnline.get_field(input, field), churnline.get_field(input, 'currency')) %}
    {% endfor %}
    {% do churnline.validate_billing_export(input, export) if export %}
    {% do churnline.record_parse_options(churnline.get_field(input, 'start'), is_invoice_line=export and export.mrr.price_basis == 'line') %}
{%- endmacro %}


{# customer_id_column may be meant for another input, so the vendor's column applies if it is absent. #}
{% macro find_subscription_id_column(input, export) -%}
    {% set has_own_column = churnline.get_setting('subscriptions_id_column') or churnline.get_setting('customer_id_column') != 'customer_id'
        and churnline.find_column(input, churnline.get_setting('customer_id_column')).exists %}
    {% set column = churnline.find_first_filled_column(input, export.id.names) if export and not has_own_column %}
    {{ return(column if column and column.exists else churnline.get_id_column(input)) }}
{%- endmacro %}


{% macro find_subscription_column(input, field, export) -%}
    {% set entry = churnline.get_subscription_fields()[field] %}
    {#- With unit_price_column, quantity_column is a column of events. #}
    {% set name = churnline.get_setting(entry.setting)
        if entry.setting and not (field == 'quantity' and churnline.get_setting('unit_price_column')) else none %}
    {% if name is string and name | lower == 'none' and entry.names %}
        {{ return(churnline.create_missing_column(field)) }}
    {% elif name is not none and (name != entry.default or not export) %}
        {{ return(churnline.get_required_column(input, name, entry.setting)) }}
    {% elif field in export %}
        {{ return(churnline.find_first_filled_column(input, export[field].names)) }}
    {% endif %}

    {% set free_columns = input.columns | rejectattr('parse_options.fields') | list %}
    {% set column = churnline.find_first_filled_column(dict(input, columns=free_columns), entry.names or []) %}
    {#- A column called state may be part of an address. #}
    {% set is_address = column.name | lower == 'state' and not churnline.fetch_first_row(
        'select 1 from ' ~ column.subquery ~ ' where ' ~ churnline.read_state(column) ~ " != 'unknown' and "
        ~ churnline.read_non_missing(column) ~ ' is not null limit 1'
    ) %}
    {{ return(churnline.create_missing_column(field) if is_address else column) }}
{%- endmacro %}


{#
    The first column among `names` that has a value, or else the first that exists. A name also matches with the prefix
    "subscription", and an array's field as that of its first element, which is how exporters flatten JSON.
#}
{% macro find_first_filled_column(input, names) -%}
    {% set columns_by_name, columns = {}, [] %}
    {% for column in input.columns if not churnline.is_nested_type(column) %}
        {% do columns_by_name.setdefault(churnline.normalize_name(column.name), column) %}
    {% endfor %}
    {% for name in names %}
        {% for alias in [name, 'subscription' ~ name, name.replace('[]', '0'), name.replace('[]', '[0]')] | unique
            if churnline.normalize_name(alias) in columns_by_name %}
            {% do columns.append(churnline.find_column(input, alias)) %}
        {% endfor %}
    {% endfor %}
    {% for column in columns if columns[1:] and churnline.has_values(column) %}
        {{ return(column) }}
    {% endfor %}
    {{ return(columns | first | default(churnline.create_missing_column(names | first))) }}
{%- endmacro %}


{% macro has_values(column) -%}
    {{ return(churnline.fetch_first_row(
        'select 1 from ' ~ column.subquery ~ ' where ' ~ churnline.read_non_missing(column) ~ ' is not null limit 1'
    ) | length > 0) }}
{%- endmacro %}


{% macro contains_dates(column) -%}
    {% set text = churnline.read_text(column) %}
    {{ return(churnline.is_temporal(column) or churnline.fetch_first_row(
        'select 1 from ' ~ column.subquery ~ ' where ' ~ churnline.looks_like_time(text) ~ ' or '
        ~ churnline.matches_regex(text, '\\d{8}[\\d.]*|\\d[.]\\d+E\\d+') ~ ' limit 1'
    ) | length > 0) }}
{%- endmacro %}


{# Records currency_unit, and price_basis, which is `unknown` where int_churnline__price_basis must infer it. #}
{% macro profile_price(input, column, export) -%}
    {% set is_vendor_column = export and churnline.find_first_filled_column(input, export.mrr.names).name == column.name %}
    {% set is_monthly = modules.re.search('(?i)mrr|month', column.name) is not none %}
    {% do column.parse_options.update(
        currency_unit=export.mrr.currency_unit if is_vendor_column else 'minor' if churnline.is_setting_true('mrr_in_cents') else 'major',
        is_whole=is_vendor_column and export.mrr.currency_unit == 'minor',
        price_basis=export.mrr.price_basis if is_vendor_column
            else ('month' if is_monthly else 'line') if export and export.mrr.price_basis == 'line'
            else 'unknown',
        is_named_as_price=not is_monthly and modules.re.search('(?i)price|amount|fee', column.name) is not none,
    ) %}
{%- endmacro %}


{# Rejects a vendor's export whose dates or prices would be misread. #}
{% macro validate_billing_export(input, export) -%}
    {% set price, renewal = churnline.get_field(input, 'mrr'), churnline.get_field(input, 'renewal') %}
    {% set array_name = export.mrr.names[0].partition('[]')[0] if '[]' in export.mrr.names[0] %}
    {% set second_item = churnline.find_first_filled_column(
        input, [export.mrr.names[0].replace('[]', '1'), export.mrr.names[0].replace('[]', '[1]')] if array_name else []
    ) %}
    {% if second_item.exists and churnline.has_values(second_item) %}
        {{ churnline.raise_validation_error(
            'Input subscriptions has a second item in column "' ~ second_item.name ~ '", whose revenue would be lost.'
            ~ ' Export ' ~ array_name ~ ' as one JSON column, or give the JSON file.'
        ) }}
    {% elif array_name and 'nested' not in price.parse_options and churnline.find_column(input, array_name).exists
        and (not price.exists or churnline.fetch_first_row(
            'select 1 from ' ~ price.subquery ~ ' where ' ~ churnline.read_non_missing(price) ~ ' is null limit 1'
        )) %}
        {{ churnline.raise_validation_error(
            'Input subscriptions, column "' ~ array_name ~ '" is not valid JSON, so its prices and periods cannot be'
            ~ ' read. Write it as JSON, or give the JSON file.'
        ) }}
    {% elif not price.exists and 'invoice_total' in export and churnline.find_first_filled_column(input, export.invoice_total.names).exists %}
        {{ churnline.raise_validation_error(churnline.get_invoice_period_message()) }}
    {% elif 'period_end' in renewal.parse_options.get('fields', []) %}
        {{ churnline.raise_validation_error(
            'Setting renewal_column is "' ~ renewal.name ~ '", which billing overwrites at each renewal, so it would'
            ~ ' reveal who stayed. Remove the setting, or give invoice lines.'
        ) }}
    {% endif %}
{%- endmacro %}


{% macro get_invoice_period_message() -%}
    {{ return(
        'Input subscriptions seems to hold invoices. The period of an invoice is the cycle before the one that it bills,'
        ~ ' so every customer would seem to have lapsed. Export the invoice lines, with their own periods.'
    ) }}
{%- endmacro %}


{# What the profile of subscriptions found, for a model whose query plan depends on it. #}
{% macro fetch_subscription_format(profile) -%}
    {% set columns = {} %}
    {% for row in churnline.fetch_rows('select column_name, parse_options from ' ~ profile.render()) %}
        {% set options = fromjson(row.parse_options) %}
        {% for field in options.get('fields', []) %}
            {% do columns.update({field: dict(options, name=row.column_name | string)}) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'columns': columns,
        'is_invoice_lines': columns.get('start', {}).get('is_invoice_line') is true,
        'has_versions': ['subscription_id', 'valid_from', 'exported_on', 'file'] | select('in', columns) | list | length > 0,
    }) }}
{%- endmacro %}
