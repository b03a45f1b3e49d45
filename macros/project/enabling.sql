{#
    The conditions that enable models and refs. A setting that changes the graph must be read only here: the command
    keys its manifest cache on the settings that this file names.

    YAML cannot call a macro, so `make generated` inlines the conditions of Python models and seeds. Each macro
    must therefore be one expression.
#}

{% macro has_feature_input() -%}
    {{ return(
        churnline.is_input_set('customers') or churnline.is_input_set('panel') or
        churnline.is_input_set('subscriptions') or churnline.is_input_set('events')
    ) }}
{%- endmacro %}


{% macro has_primary_input() -%}
    {{ return(
        churnline.has_feature_input() or churnline.is_input_set('scores') or churnline.is_input_set('campaigns')
    ) }}
{%- endmacro %}


{# As an installed package, all models are disabled until an input is set. #}
{% macro is_active() -%}
    {{ return(not churnline.is_installed_package() or churnline.has_primary_input()) }}
{%- endmacro %}


{% macro is_demo() -%}
    {{ return(
        not (churnline.is_installed_package() or churnline.is_spark() or churnline.has_primary_input() or
        churnline.is_input_set('attributes') or churnline.is_input_set('extra_features'))
    ) }}
{%- endmacro %}


{# Spark builds only the panel. Fitting, cost evaluation and campaigns require DuckDB. #}
{% macro is_evaluation_enabled() -%}
    {{ return(churnline.is_active() and not churnline.is_spark()) }}
{%- endmacro %}


{% macro has_features() -%}
    {{ return(churnline.has_feature_input() and not churnline.is_input_set('scores') or churnline.is_demo()) }}
{%- endmacro %}


{% macro has_scores() -%}
    {{ return(
        churnline.is_evaluation_enabled() and (churnline.is_input_set('scores') or churnline.has_features() or not
        churnline.is_input_set('campaigns'))
    ) }}
{%- endmacro %}


{% macro is_score_only() -%}
    {{ return(churnline.is_active() and churnline.is_setting_true('score_only')) }}
{%- endmacro %}


{% macro prices_cutoffs() -%}
    {{ return(churnline.has_scores() and not churnline.is_score_only()) }}
{%- endmacro %}


{# Whether a fitted or a stored model scores the rows. #}
{% macro has_model() -%}
    {{ return(churnline.has_features() and churnline.is_evaluation_enabled()) }}
{%- endmacro %}


{% macro fits_model() -%}
    {{ return(churnline.has_model() and not churnline.is_score_only()) }}
{%- endmacro %}


{% macro stores_model() -%}
    {{ return(churnline.fits_model() and churnline.is_setting_given('model_file')) }}
{%- endmacro %}


{% macro is_analysis_enabled(analysis) -%}
    {{ return(
        analysis in churnline.get_setting('analyses') | string or 'all' in churnline.get_setting('analyses') | string or
        churnline.is_demo() and not churnline.get_setting('analyses')
    ) }}
{%- endmacro %}


{% macro has_refits() -%}
    {{ return(
        churnline.fits_model() and (churnline.is_analysis_enabled('backtest') or
        churnline.is_analysis_enabled('splits'))
    ) }}
{%- endmacro %}


{% macro measures_importance() -%}
    {{ return(churnline.fits_model() and churnline.is_analysis_enabled('importance')) }}
{%- endmacro %}


{% macro fits_survival() -%}
    {{ return(churnline.fits_model() and churnline.is_analysis_enabled('survival')) }}
{%- endmacro %}


{% macro has_campaigns() -%}
    {{ return(churnline.is_evaluation_enabled() and (
        churnline.is_input_set('campaigns') or churnline.is_input_set('launches') or churnline.is_demo()
    )) }}
{%- endmacro %}


{# Plain dbt cannot tell at parse time whether the table of launches exists, so it always reads it. #}
{% macro reads_launches() -%}
    {{ return(
        churnline.has_scores() and (churnline.is_input_set('launches') or churnline.is_input_set('contacts') or
        target.name != 'churnline_command')
    ) }}
{%- endmacro %}


{% macro has_unmeasured_launches() -%}
    {{ return(churnline.reads_launches() and not churnline.has_campaigns()) }}
{%- endmacro %}


{% macro has_event_files() -%}
    {{ return(churnline.has_input('events') and churnline.is_input_set('event_files')) }}
{%- endmacro %}


{% macro may_list_by_uplift() -%}
    {{ return(
        churnline.has_campaigns() and churnline.has_scores() and churnline.get_setting('contact_by') in ['auto',
        'uplift']
    ) }}
{%- endmacro %}


{% macro learns_uplift() -%}
    {{ return(
        churnline.has_campaigns() and churnline.is_analysis_enabled('uplift') or churnline.may_list_by_uplift()
    ) }}
{%- endmacro %}


{% macro has_suppress() -%}
    {{ return(churnline.is_evaluation_enabled() and churnline.is_input_set('suppress')) }}
{%- endmacro %}


{% macro has_owner_column() -%}
    {{ return(churnline.is_setting_given('owner_column')) }}
{%- endmacro %}


{% macro has_owner_capacities() -%}
    {{ return(churnline.has_scores() and churnline.is_input_set('owners')) }}
{%- endmacro %}


{# Whether the inputs can give an owner or a renewal date. #}
{% macro has_accounts() -%}
    {{ return(
        (churnline.has_features() or churnline.has_scores()) and (churnline.has_owner_column() or
        churnline.has_renewals() or churnline.is_setting_given('renewal_column'))
    ) }}
{%- endmacro %}


{% macro has_contacts() -%}
    {{ return(churnline.is_evaluation_enabled() and churnline.is_input_set('contacts')) }}
{%- endmacro %}


{% macro has_churn_rate() -%}
    {{ return(churnline.is_setting_given('churn_rate')) }}
{%- endmacro %}


{% macro has_weights() -%}
    {{ return(churnline.has_scores() and (churnline.has_campaigns() or churnline.has_churn_rate())) }}
{%- endmacro %}


{% macro has_billing_system() -%}
    {{ return(churnline.is_input_set('subscriptions') and churnline.is_setting_given('billing_system')) }}
{%- endmacro %}


{% macro has_exchange_rates() -%}
    {{ return(churnline.is_input_set('subscriptions') and churnline.is_input_set('exchange_rates')) }}
{%- endmacro %}


{% macro has_currency_exponents() -%}
    {{ return(churnline.has_billing_system() or churnline.has_exchange_rates()) }}
{%- endmacro %}


{% macro has_mrr() -%}
    {{ return(
        churnline.has_input('subscriptions') and (churnline.is_setting_given('mrr_column') or
        churnline.has_billing_system())
    ) }}
{%- endmacro %}


{# Whether the inputs can provide revenue per customer. A margin in costs then enables value estimation. #}
{% macro may_estimate_values() -%}
    {{ return(churnline.is_evaluation_enabled() and (churnline.has_mrr() or churnline.has_input('events'))) }}
{%- endmacro %}


{% macro has_lost_shares() -%}
    {{ return(
        churnline.is_evaluation_enabled() and churnline.has_renewals() and
        churnline.is_setting_given('contraction_share')
    ) }}
{%- endmacro %}


{% macro keeps_history() -%}
    {{ return(churnline.has_scores() and churnline.is_setting_given('history')) }}
{%- endmacro %}


{% macro has_fail_on_gate() -%}
    {{ return(churnline.is_setting_given('fail_on')) }}
{%- endmacro %}
