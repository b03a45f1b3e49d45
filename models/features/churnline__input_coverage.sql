{{ config(enabled=churnline.has_dates()) }}

{% if var.has_var('churnline_panel_input_coverage') %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    select * from {{ var('churnline_panel_input_coverage') }}
{% else %}

    {% set cohorts = ref('churnline__cohorts')
        if churnline.get_input_mode() != 'events'
        or churnline.has_input('attributes') or churnline.has_input('extra_features') %}
    {% set members = ref('int_churnline__members') if churnline.has_input('events') %}
    {% set activity = ref('int_churnline__activity')
        if churnline.has_input('events') and churnline.get_input_mode() != 'events' %}
    {% set event_coverage = ref('int_churnline__event_coverage') if churnline.has_input('events') %}

    with covered as (
        {% for input, model_name in {
            'panel': 'stg_churnline__labelled_rows', 'subscriptions': none, 'events': none,
            'attributes': 'int_churnline__attribute_features', 'extra_features': 'stg_churnline__extra_features',
        }.items() if churnline.has_input(input) %}
            {{ 'union all' if not loop.first }}
            select prediction_date, '{{ input }}' as input, count(*) as customers, count(known) as covered_customers
            from (
                {% if input == churnline.get_input_mode() == 'events' %}
                    select prediction_date, 1 as known from {{ members }} where is_member
                {% elif input == churnline.get_input_mode() == 'subscriptions' %}
                    select prediction_date, 1 as known from {{ cohorts }}
                {% elif input == 'events' %}
                    select prediction_date, if(first_known_on < prediction_date, 1, null) as known
                    from {{ members }}
                    left join (
                        select customer_key, min({{ churnline.get_known_on_column() }}) as first_known_on
                        from {{ activity }}
                        where is_activity
                        group by customer_key
                    ) as first_events using (customer_key)
                    where is_member
                {% else %}
                    select prediction_date, source.customer_id as known
                    from {{ cohorts }}
                    left join {{ ref(model_name) }} as source using (customer_id, prediction_date)
                {% endif %}
            ) as members
            group by prediction_date
        {% endfor %}
    )

    select
        covered.*,
        covered.covered_customers / covered.customers as covered_share,
        -- An input may lack some customers on every date, so coverage is relative to the best date.
        covered_share > 0.8 * max(covered.covered_customers / covered.customers) over (partition by covered.input)
        {% if churnline.has_input('events') %}
            and (covered.input != 'events' or events.covers_features)
        {% endif %}
            as is_covered
    from covered
    {% if churnline.has_input('events') %}
        inner join {{ event_coverage }} as events using (prediction_date)
    {% endif %}
    order by covered.input, covered.prediction_date

{% endif %}
