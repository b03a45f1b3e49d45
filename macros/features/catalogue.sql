{#
    Definitions of all built-in features, by input. docs/features.md is generated from this. N is a number of days.

    description         What the feature measures.
    reason              Message template for a reason.
    typed_reason        Template that replaces `reason` for a single event type.
    missing_reason      Template that replaces `reason` when the value is null.
    group               Feature group. The features of a group are redundant, so they produce one reason.
    reason_order        Among a group's atypical features, the lowest value supplies the reason. Defaults to 1.
    is_count            The value is 0, not null, for a customer with no events.
    is_share            A reason formats the value as a percentage.
    is_flag             The value is 1 or 0, and only 1 produces a reason.
    needs_long_log      The value is null for all customers in the first months of an event log.
    is_user_supplied    Derived from a user-supplied column, so it is screened for target leakage.
    has_low_precedence  On a name collision the user's column keeps the name, since a stored model may reference it.
#}
{% macro get_feature_catalogue() -%}
    {{ return({
        'events': {
            'days_since_first_event': {
                'description': 'Days since first seen in the log',
                'reason': 'first seen {value} days ago', 'group': 'tenure',
            },
            'days_since_last_event': {
                'description': 'Days since the last {event}',
                'reason': 'no {event} for {value} days', 'group': 'inactivity', 'reason_order': 0,
                'missing_reason': 'no {event} lately', 'typed_reason': 'last {event} {value} days ago',
            },
            'active_days_Nd': {
                'description': 'Active days in the last {days} days',
                'reason': 'active on {value} of the last {days} days', 'group': 'activity', 'is_count': true, 'reason_order': 0,
            },
            'events_Nd': {
                'description': 'Number of {events} in the last {days} days',
                'reason': '{value} {events} in the last {days} days', 'group': 'activity', 'is_count': true,
            },
            'events_trend': {
                'description': 'Share of recent {events} in the later half of the window, less that in the earlier half',
                'reason': 'a recent trend of {value} in {events}', 'group': 'trend', 'is_count': true, 'reason_order': 2,
                'is_share': true,
            },
            'amount_Nd': {
                'description': 'Amount of {events} in the last {days} days',
                'reason': 'an amount of {value} in the last {days} days', 'group': 'spend', 'is_count': true,
            },
            'amount_trend': {
                'description': 'Amount of {events} in the later half of the window, less that in the earlier half',
                'reason': 'a change of {value} in the amount of {events}', 'group': 'trend', 'is_count': true,
            },
            'days_as_customer': {
                'description': 'Days since first seen. Blank for those who may be older than the log',
                'reason': 'a customer for {value} days', 'group': 'tenure', 'has_low_precedence': true,
                'missing_reason': 'a customer since before the log began',
                'needs_long_log': true,
            },
            'seniority': {
                'description': "Share of the log's history for which they have been a customer",
                'reason': 'a customer for {value} of the time that the log covers', 'group': 'tenure', 'has_low_precedence': true, 'is_share': true, 'reason_order': 2,
            },
            'active_days_up_to_5': {
                'description': 'Active days ever, counting up to 5',
                'reason': 'active on {value} days ever', 'group': 'activity', 'has_low_precedence': true, 'reason_order': 2,
            },
            'active_days_per_month': {
                'description': 'Active days a month since first seen',
                'reason': '{value} active days a month', 'group': 'activity', 'has_low_precedence': true,
            },
            'active_days_per_month_Nd': {
                'description': 'Active days a month in the last year',
                'reason': '{value} active days a month in the last year', 'group': 'activity', 'has_low_precedence': true,
            },
            'active_days_per_month_lately': {
                'description': 'Active days a month, where a day counts half as much for each month since',
                'reason': '{value} active days a month lately', 'group': 'activity', 'has_low_precedence': true,
            },
            'weighted_active_days_Nd': {
                'description': 'Active days a month, exponentially weighted with a half-life of {days} days',
                'reason': 'a weighted mean of {value} active days a month', 'group': 'activity', 'has_low_precedence': true, 'reason_order': 2,
            },
            'active_window_share': {
                'description': 'Share of the last twelve periods, each as long as the label window, with any activity. Only for windows over a quarter of a year',
                'reason': 'active in {value} of past periods', 'group': 'activity', 'has_low_precedence': true, 'is_share': true, 'reason_order': 2,
            },
            'active_month_share': {
                'description': 'Share of months with any activity, in the last year or since first seen',
                'reason': 'active in {value} of months', 'group': 'activity', 'has_low_precedence': true, 'is_share': true, 'reason_order': 2,
            },
            'active_span_share': {
                'description': 'Share of their time as a customer that came before this silence',
                'reason': 'active for {value} of their time as a customer', 'group': 'inactivity', 'has_low_precedence': true, 'is_share': true, 'reason_order': 2,
            },
            'active_days_same_season': {
                'description': 'Active days a year before the label window',
                'reason': 'active on {value} days in this season last year', 'group': 'season', 'has_low_precedence': true,
                'missing_reason': 'not a customer a year ago',
                'needs_long_log': true,
            },
            'usual_gap_days': {
                'description': 'Usual days between active days',
                'reason': '{value} days between visits', 'group': 'activity', 'has_low_precedence': true,
                'missing_reason': 'too few visits to have a rhythm',
            },
            'gap_irregularity': {
                'description': 'How much the gaps vary: 0 for clockwork, and 1 for random visits',
                'reason': 'an irregularity of {value} in the gaps between visits', 'group': 'regularity', 'has_low_precedence': true,
                'missing_reason': 'too few visits to have a rhythm',
            },
            'silence_in_usual_gaps': {
                'description': 'This silence, as a multiple of their usual gap',
                'reason': 'silent for {value} times their own usual gap', 'group': 'inactivity', 'has_low_precedence': true,
                'missing_reason': 'too few visits to have a rhythm',
            },
            'silence_in_longest_gaps': {
                'description': 'This silence, as a multiple of their longest gap',
                'reason': 'silent for {value} times their longest gap', 'group': 'inactivity', 'has_low_precedence': true, 'reason_order': 2,
                'missing_reason': 'too few visits to have a rhythm',
            },
            'silence_surprise': {
                'description': 'How overdue they are, given how regular they have been',
                'reason': 'overdue by {value} times the spread of their gaps', 'group': 'inactivity', 'has_low_precedence': true, 'reason_order': 2,
                'missing_reason': 'too few visits to have a rhythm',
            },
            'events_per_active_day': {
                'description': 'Events on a typical active day',
                'reason': '{value} events on a typical active day', 'group': 'size', 'has_low_precedence': true,
            },
            'amount_per_active_day': {
                'description': 'Amount on a typical active day',
                'reason': 'an amount of {value} on a typical active day', 'group': 'spend', 'has_low_precedence': true,
            },
            'amount_per_month': {
                'description': 'Amount a month since first seen',
                'reason': 'an amount of {value} a month', 'group': 'spend', 'has_low_precedence': true,
            },
            'amount_latest': {
                'description': 'The latest amount, or the largest of that day',
                'reason': 'a latest amount of {value}', 'group': 'spend', 'has_low_precedence': true,
                'missing_reason': 'no amount lately',
            },
            'COLUMN_total_Nd': {
                'description': 'Total {column} in the last {days} days',
                'reason': '{column} of {value} in the last {days} days', 'group': '{column}', 'is_count': true, 'has_low_precedence': true, 'is_user_supplied': true,
            },
            'COLUMN_mean_Nd': {
                'description': 'Mean {column} of an event in the last {days} days',
                'reason': 'a mean {column} of {value}', 'group': '{column}', 'has_low_precedence': true, 'is_user_supplied': true,
                'missing_reason': 'no {column} in the last {days} days',
            },
            'COLUMN_variety_Nd': {
                'description': 'Different values of {column} in the last {days} days',
                'reason': '{value} kinds of {column} in the last {days} days', 'group': '{column}', 'is_count': true, 'has_low_precedence': true, 'is_user_supplied': true,
            },
            'COLUMN_favourite_Nd': {
                'description': 'Commonest {column} in the last {days} days, and of several that of the latest day',
                'reason': 'mostly {column} {value}', 'group': '{column}', 'has_low_precedence': true, 'is_user_supplied': true,
                'missing_reason': 'no {column} in the last {days} days',
            },
        },
        'subscriptions': {
            'tenure_days': {
                'description': 'Days since this spell began',
                'reason': 'a subscriber for {value} days', 'group': 'tenure', 'reason_order': 0,
            },
            'earlier_spells': {
                'description': 'Times that they left and came back',
                'reason': 'left and came back {value} times', 'group': 'returns',
            },
            'current_periods': {
                'description': 'Subscriptions running at once',
                'reason': '{value} subscriptions running', 'group': 'subscriptions',
            },
            'days_since_period_start': {
                'description': 'Days since the latest period began',
                'reason': '{value} days into the period', 'group': 'renewal', 'reason_order': 2,
            },
            'days_lapsed': {
                'description': 'Days since the last period ended with no renewal',
                'reason': 'renewal overdue by {value} days', 'group': 'lapse',
            },
            'days_to_renewal': {
                'description': 'Days until the agreed renewal date',
                'reason': 'renews in {value} days', 'group': 'renewal', 'is_user_supplied': true,
            },
            'anniversary_in_window': {
                'description': '1 if an anniversary of the latest period falls in the label window',
                'reason': 'the contract is about to reach its anniversary', 'group': 'renewal', 'has_low_precedence': true, 'is_flag': true, 'reason_order': 0,
            },
            'renewal_in_window': {
                'description': '1 if the agreed renewal date falls in the label window',
                'reason': 'the contract is about to come up for renewal', 'group': 'renewal', 'has_low_precedence': true, 'is_flag': true, 'is_user_supplied': true, 'reason_order': 0,
            },
            'mrr': {
                'description': 'Monthly revenue',
                'reason': 'pays {value} a month', 'group': 'revenue', 'has_low_precedence': true, 'is_user_supplied': true,
            },
            'mrr_change_Nd': {
                'description': 'Change in monthly revenue over the last {days} days',
                'reason': 'monthly revenue changed by {value} in {days} days', 'group': 'revenue change', 'has_low_precedence': true, 'is_user_supplied': true,
                'missing_reason': 'not a customer {days} days ago',
            },
            'mrr_last_change': {
                'description': 'The latest change in monthly revenue',
                'reason': 'monthly revenue last changed by {value}', 'group': 'revenue change', 'has_low_precedence': true, 'is_user_supplied': true, 'reason_order': 0,
                'missing_reason': 'monthly revenue has never changed',
            },
            'mrr_days_unchanged': {
                'description': 'Days since monthly revenue last changed',
                'reason': 'monthly revenue changed {value} days ago', 'group': 'revenue change', 'has_low_precedence': true, 'is_user_supplied': true,
                'missing_reason': 'monthly revenue has never changed',
            },
            'mrr_share_of_peak': {
                'description': 'Monthly revenue, as a share of the most that it has been',
                'reason': 'pays {value} of the most that they ever did', 'group': 'revenue change', 'has_low_precedence': true, 'is_user_supplied': true, 'is_share': true,
            },
            'customer_value': {
                'description': 'What losing them would cost',
                'reason': 'a value of {value}', 'group': 'revenue', 'is_user_supplied': true,
            },
        },
    }) }}
{%- endmacro %}


{# Returns a feature's catalogue entry with placeholders substituted. A user column is described by its name. #}
{% macro get_feature_entry(name, input) -%}
    {% if input not in ['events', 'subscriptions'] %}
        {{ return({'description': name, 'group': name, 'is_user_supplied': true}) }}
    {% endif %}
    {% set stem, _, type = name.partition('__') %}
    {% set days = modules.re.findall('_(\\d+)d$', stem) | first %}
    {% set column = modules.re.findall('^(.+)_(?:total|mean|variety|favourite)_\\d+d$', stem) | first %}
    {% set key = modules.re.sub('_\\d+d$', '_Nd', 'COLUMN' ~ stem[column | length:] if column else stem) %}
    {% set entry = dict(churnline.get_feature_catalogue()[input].get(key, {'description': name, 'group': name})) %}
    {% set type = '' if entry.has_low_precedence else type %}
    {% set event = (type | replace('_', ' ') ~ ' event') | trim %}
    {% do entry.update(reason=entry.typed_reason) if type and entry.typed_reason %}
    {% for field in ['description', 'reason', 'missing_reason', 'group'] if field in entry %}
        {% do entry.update({
            field: entry[field] | replace('{events}', event ~ 's') | replace('{event}', type | replace('_', ' ') or 'activity')
                | replace('{days}', days) | replace('{column}', column | replace('_', ' '))
        }) %}
    {% endfor %}
    {{ return(dict(entry, type=type, column=column or none, group=type ~ ' events' if type else entry.group)) }}
{%- endmacro %}
