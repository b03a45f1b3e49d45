{# Rejects incompatible combinations of inputs and settings. #}

{% macro validate_input_combination() -%}
    {% set input_mode = churnline.get_input_mode() %}
    {% if churnline.is_spark() and not churnline.builds_cohorts() %}
        {{ churnline.raise_validation_error(
            'Spark builds a panel from events or subscriptions. Set one of them, or use DuckDB alone.'
        ) }}
    {% endif %}
    {% if input_mode not in churnline.list_inputs() %}
        {{ churnline.raise_validation_error(
            'No input defines the customers. Set one of scores, customers, events, subscriptions'
            ~ ' or panel. In dbt, these are the vars churnline_scores, churnline_customers and so on.'
        ) }}
    {% endif %}
    {% if churnline.is_score_only() and not churnline.has_features() %}
        {{ churnline.raise_validation_error(
            'Setting score_only needs customers, events, subscriptions or a panel to score.'
        ) }}
    {% endif %}
    {% for name in ['split_date_column', 'duration_column'] if churnline.get_setting(name) and input_mode != 'customers' %}
        {{ churnline.raise_validation_error('Setting ' ~ name ~ ' applies only to the input customers. Remove it.') }}
    {% endfor %}
    {% for name, required in {
        'churn_reasons': 'end_reason_column', 'pause_reasons': 'end_reason_column', 'contraction_share': 'mrr_column',
    }.items() if churnline.get_list_setting(name) and not (churnline.get_setting(required) or churnline.get_setting('billing_system')) %}
        {{ churnline.raise_validation_error('Setting ' ~ name ~ ' needs ' ~ required ~ '. Set both, or neither.') }}
    {% endfor %}
    {% for name in [
        'end_reason_column', 'mrr_column', 'billing_system', 'status_column', 'interval_column', 'currency_column',
        'subscription_id_column',
    ] if churnline.get_setting(name) and not churnline.has_renewals() %}
        {{ churnline.raise_validation_error(
            'Setting ' ~ name ~ ' applies only to the input subscriptions. Remove it.'
        ) }}
    {% endfor %}
    {% if churnline.is_input_set('exchange_rates') and (churnline.is_demo() or not churnline.has_renewals()) %}
        {{ churnline.raise_validation_error('Input exchange_rates applies only to the input subscriptions. Remove it.') }}
    {% endif %}
    {% if churnline.get_setting('quantity_column') and not churnline.get_setting('unit_price_column')
        and not (churnline.has_renewals() and (churnline.get_setting('mrr_column') or churnline.get_setting('billing_system'))) %}
        {{ churnline.raise_validation_error(
            'Setting quantity_column must be set together with unit_price_column for events, or with mrr_column for'
            ~ ' subscriptions.'
        ) }}
    {% endif %}
    {% if churnline.is_input_set('owners') and not churnline.has_owner_column() %}
        {{ churnline.raise_validation_error("Input owners needs each customer's owner. Set owner_column.") }}
    {% endif %}
    {% if churnline.is_setting_true('higher_is_safer') and input_mode != 'scores' %}
        {{ churnline.raise_validation_error('Setting higher_is_safer applies only to the input scores. Remove it.') }}
    {% endif %}
    {% if churnline.has_churn_rate() and input_mode not in ['scores', 'customers', 'panel'] %}
        {{ churnline.raise_validation_error(
            'Setting churn_rate applies only to the inputs scores, customers and panel. Remove it.'
        ) }}
    {% endif %}
    {% if churnline.get_setting('train_window_days') and not churnline.has_dates() %}
        {{ churnline.raise_validation_error(
            'Setting train_window_days needs events, subscriptions or a panel. Remove it.'
        ) }}
    {% endif %}
    {% for name in churnline.list_inputs() if name not in churnline.list_usable_inputs() %}
        {{ churnline.raise_validation_error(
            'The inputs ' ~ input_mode ~ ' and ' ~ name ~ ' cannot be used together. Remove one of them.'
        ) }}
    {% endfor %}
{%- endmacro %}
