{{ config(enabled=churnline.has_unmeasured_launches()) }}

{% set launches = ref('stg_churnline__launches') %}

with scores as (
    select * from {{ ref('int_churnline__scores') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

-- The rows whose outcome a fit, a count or the track record would read as if there had been no contact.
affected_rows as (
    select launches.churnline_campaign as campaign
    from scores
    inner join {{ launches }} as launches on scores.customer_id = launches.customer_id
    cross join settings
    where
        not launches.churnline_is_control
        and if(
            scores.is_churned is null,
            {{ churnline.keeps_history() }} and scores.prediction_date > launches.churnline_label_from,
            coalesce(scores.prediction_date + settings.gap_days + settings.label_days >= launches.prediction_date, true)
        )
)

select
    (select count(distinct churnline_campaign) from {{ launches }}) as launch_count,
    if(count(*) = 0, 'passed', {{ churnline.build_error_expression(
        'The outcomes of campaign {} are in the inputs, and would be read as if nobody had been contacted. Set the var
        churnline_campaigns to "{}".', 'min(campaign)', churnline.quote_literal('{{ churnline.launches() }}')
    ) }}) as check_status
from affected_rows
