{{ config(enabled=churnline.is_evaluation_enabled()) }}

{% set input_mode = churnline.get_input_mode() %}
{% set has_label_column = input_mode in ['scores', 'customers', 'panel'] %}
{% set panel_origin = ref('stg_churnline__panel_origin') if input_mode == 'panel' %}
{% set profiles = ref('stg_churnline__input_profiles') if has_label_column %}
{% set labelled_rows = ref('stg_churnline__scores' if input_mode == 'scores' else 'stg_churnline__labelled_rows')
    if has_label_column %}
{% set scores = ref('churnline__scores') if churnline.prices_cutoffs() and not churnline.has_dates() %}
{% set suppress = ref('stg_churnline__suppress') if churnline.has_suppress() %}

-- depends_on: {{ ref('stg_churnline__settings') }}
{{ churnline.select_no_findings() }}

{% if input_mode == 'panel' %}
    -- A panel built by churnline stores the findings on its source inputs.
    union all
    select stored[1] as finding, stored[2] as severity, stored[3] as subject, stored[4] as message
    from (
        select unnest(from_json(origin -> 'findings', '[["varchar"]]')) as stored
        from {{ panel_origin }}
    ) as stored_findings
{% endif %}

{% if has_label_column %}
    union all
    select {{ churnline.select_finding('rows_numbered', 'input') }}
    from {{ profiles }}
    where input = '{{ input_mode }}'
    group by input
    having not bool_or({{ churnline.is_field('id') }})

    union all
    select {{ churnline.select_finding(
        'several_retained_labels', 'column_name', labels='count(*)', examples="array_to_string(min(label, 8), ', ')"
    ) }}
    from (
        select distinct churnline_retained_label as label
        from {{ labelled_rows }}
        where label is not null and {{ churnline.prices_cutoffs() }}
    ) as labels
    inner join {{ profiles }} on input = '{{ input_mode }}' and {{ churnline.is_field('label') }}
    group by column_name
    having count(*) > 1
{% endif %}

{% if churnline.prices_cutoffs() and not churnline.has_dates() %}
    union all
    select {{ churnline.select_finding('blank_labels', churnline.quote_literal(input_mode), rows='count(*)') }}
    from {{ scores }}
    where is_churned is null and split = 'live'
    having count(*) > 0
{% endif %}

{% for analysis in churnline.get_list_setting('analyses') if analysis not in ['none', 'all'] %}
    {% if not (churnline.has_campaigns() if analysis == 'uplift' else churnline.has_features()) %}
        union all
        select {{ churnline.select_finding(
            'analysis_not_run', churnline.quote_literal(analysis),
            analysis=churnline.quote_literal(analysis),
            needs="'the input campaigns'" if analysis == 'uplift' else "'features to fit on'",
        ) }}
    {% endif %}
{% endfor %}

{% if churnline.has_suppress() %}
    union all
    select {{ churnline.select_finding('suppress_ids_blank', "'suppress'") }}
    from {{ suppress }}
    where customer_id is null
{% endif %}
