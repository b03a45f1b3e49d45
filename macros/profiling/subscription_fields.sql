{#
    The fields of the input subscriptions, in the order in which they are assigned. A field's column is the one that its
    `setting` names, or else the one that billing_system gives, or else the first that has one of its usual `names`. A
    field with `needs` is read only if one of those fields was found, since it could not otherwise change a result.
#}
{% macro get_subscription_fields() -%}
    {{ return({
        'start': {'read_as': 'date', 'setting': 'start_column', 'default': 'started_at'},
        'end': {'read_as': 'date', 'setting': 'end_column', 'default': 'ended_at'},
        'notice': {'read_as': 'date', 'setting': 'notice_column'},
        'renewal': {'read_as': 'date', 'setting': 'renewal_column'},
        'reason': {'read_as': 'category', 'setting': 'end_reason_column'},
        'mrr': {'read_as': 'number', 'setting': 'mrr_column'},
        'status': {'read_as': 'text', 'setting': 'status_column', 'names': ['status', 'invoice_status', 'billing_status', 'state']},
        'subscription_id': {
            'read_as': 'id', 'setting': 'subscription_id_column',
            'names': ['subscription_id', 'subscription_number', 'sub_id', 'contract_id', 'id'],
        },
        'currency': {
            'read_as': 'text', 'setting': 'currency_column', 'needs': ['mrr', 'value'],
            'names': ['currency', 'currency_code', 'currency_iso_code', 'billing_currency', 'plan.currency', 'price.currency', 'ccy'],
        },
        'interval': {
            'read_as': 'text', 'setting': 'interval_column', 'needs': ['price'],
            'names': [
                'interval', 'billing_interval', 'plan.interval', 'recurring.interval', 'price.recurring.interval',
                'interval_unit', 'billing_period_unit', 'billing_cycle', 'billing_frequency', 'payment_frequency',
                'frequency', 'cadence', 'billing_period',
            ],
        },
        'interval_count': {
            'read_as': 'number', 'needs': ['interval'],
            'names': [
                'interval_count', 'billing_interval_count', 'plan.interval_count', 'recurring.interval_count',
                'price.recurring.interval_count', 'interval_length', 'billing_period',
            ],
        },
        'quantity': {
            'read_as': 'number', 'setting': 'quantity_column', 'needs': ['price'],
            'names': ['quantity', 'qty', 'plan_quantity', 'seats', 'seat_count', 'licenses', 'licences'],
        },
        'package_size': {'read_as': 'number', 'needs': ['quantity']},
        'package_rounding': {'read_as': 'text', 'needs': ['package_size']},
        'usage_type': {'read_as': 'text'},
        'line_type': {'read_as': 'text'},
        'is_proration': {'read_as': 'boolean', 'names': ['proration', 'is_proration']},
        'item_subscription_id': {'read_as': 'id'},
        'is_item_proration': {'read_as': 'boolean'},
        'invoiced_on': {'read_as': 'date'},
        'due_on': {'read_as': 'date', 'needs': ['status'], 'names': ['due_date']},
        'is_truncated': {'read_as': 'boolean'},
        'trial_end': {'read_as': 'date', 'names': ['trial_end', 'trial_end_at', 'trial_ends_at', 'trial_end_date']},
        'trial_start': {'read_as': 'date', 'needs': ['trial_end'], 'names': ['trial_start', 'trial_started_at', 'trial_start_date']},
        'scheduled_end': {'read_as': 'date', 'names': ['cancel_at']},
        'cancels_at_period_end': {'read_as': 'boolean', 'names': ['cancel_at_period_end', 'is_cancel_at_period_end']},
        'pause': {'read_as': 'text', 'names': ['pause_collection.behavior']},
        'paused_on': {'read_as': 'date', 'needs': ['status'], 'names': ['pause_date', 'paused_at']},
        'period_end': {
            'read_as': 'date', 'needs': ['subscription_id', 'cancels_at_period_end'],
            'names': ['current_period_end', 'current_term_end'],
        },
        'item_id': {
            'read_as': 'id', 'needs': ['subscription_id'],
            'names': ['item_id', 'line_id', 'line_item_id', 'invoice_line_id', 'charge_id'],
        },
        'product': {
            'read_as': 'text', 'needs': ['subscription_id'],
            'names': ['sku', 'price_id', 'plan_id', 'plan', 'plan_name', 'product_id', 'product', 'product_name', 'item', 'module'],
        },
        'version': {'read_as': 'text', 'needs': ['subscription_id'], 'names': ['version', 'version_number', 'revision']},
        'updated_at': {'read_as': 'time', 'needs': ['subscription_id'], 'names': ['updated_at', 'modified_at', 'last_modified']},
        'valid_from': {'read_as': 'time', 'names': ['dbt_valid_from', '_fivetran_start', 'valid_from']},
        'valid_to': {'read_as': 'date', 'needs': ['valid_from'], 'names': ['dbt_valid_to', '_fivetran_end', 'valid_to']},
        'is_deleted': {'read_as': 'boolean', 'names': ['dbt_is_deleted', '_fivetran_deleted']},
        'exported_on': {'read_as': 'date', 'names': ['exported_at', 'export_date', 'snapshot_date', 'snapshot_at', 'as_of_date', 'as_of']},
        'file': {'names': ['churnline_file']},
    }) }}
{%- endmacro %}
