{{ config(enabled=churnline.is_evaluation_enabled(), post_hook='{{ churnline.log_warnings() }}') }}

{% set forecast = ref('churnline__forecast') if churnline.has_scores() %}
{% set panel_origin = ref('stg_churnline__panel_origin')
    if churnline.get_history_finding_groups().cohort and churnline.get_input_mode() == 'panel' %}

with findings as (
    {% for finding_group, is_enabled in dict(churnline.get_history_finding_groups(), **{
        'input': true,
        'feature': churnline.fits_model(),
        'cost': true,
        'model': churnline.prices_cutoffs(),
        'analysis': churnline.fits_model(),
        'live': churnline.has_scores(),
        'live_feature': churnline.has_features(),
        'campaign': churnline.has_campaigns(),
        'uplift': churnline.has_campaigns(),
        'queue': churnline.has_scores() and churnline.has_owner_column() or churnline.has_contacts(),
        'track': churnline.keeps_history(),
        'limit': churnline.prices_cutoffs(),
        'decision': churnline.prices_cutoffs(),
    }).items() if is_enabled %}
        {{ 'union all' if not loop.first }}
        select * from {{ ref('int_churnline__' ~ finding_group ~ '_findings') }}
        {% if finding_group == 'cohort' and churnline.get_input_mode() == 'panel' %}
            -- A panel built by churnline stores its own cohort findings, computed from the full history.
            where (select origin is null from {{ panel_origin }})
        {% endif %}
    {% endfor %}
    {% if var.has_var('churnline_file_notes') %}
        union all
        select finding, 'note' as severity, subject, message from {{ var('churnline_file_notes') }}
    {% endif %}
)

-- Order by the amount affected: a finding on one scenario affects its list, and any other (NULL) affects all lists.
select findings.* from findings
{% if churnline.has_scores() %}
    left join {{ forecast }} as lists on findings.subject = lists.scenario
{% endif %}
order by
    findings.severity = 'note',
    findings.finding not in ('list_differs_from_record', 'level_moved'),
    {% if churnline.has_scores() %}
        lists.expected_saving + lists.spend desc nulls first,
    {% endif %}
    findings.finding asc, findings.subject asc
