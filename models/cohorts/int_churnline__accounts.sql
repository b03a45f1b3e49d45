{{ config(enabled=churnline.has_accounts()) }}

{% set has_subscriptions = churnline.has_input('subscriptions') %}
{% set versioned_rows = ref('int_churnline__versioned_rows') if has_subscriptions %}
{% set periods = ref('int_churnline__periods') if has_subscriptions %}
{% set dates = ref('int_churnline__prediction_dates') if has_subscriptions %}
{% set attributes = ref('stg_churnline__attributes') if churnline.has_input('attributes') %}
{% set extra_features = ref('stg_churnline__extra_features') if churnline.has_input('extra_features') %}
{% set labelled_rows = ref('stg_churnline__scores') if churnline.has_input('scores')
    else ref('stg_churnline__labelled_rows') if churnline.has_input('customers') or churnline.has_input('panel') %}

-- depends_on: {{ ref('stg_churnline__settings') }}
-- Each input's latest row for a customer. `precedence` orders the inputs.
with facts as (
    select null::string as customer_id, 0 as precedence, null::string as owner, null::date as renewal_on
    {% if labelled_rows %}
        union all
        select customer_id::string, 1 as precedence, churnline_owner, churnline_renewal_on from {{ labelled_rows }}
        where coalesce(prediction_date = (select max(prediction_date) from {{ labelled_rows }}), true)
    {% endif %}
    {% if attributes and churnline.has_owner_column() %}
        union all
        select customer_id, 2 as precedence, churnline_owner, null as renewal_on from {{ attributes }}
        qualify row_number() over (
            partition by customer_id order by churnline_valid_from desc nulls last, churnline_valid_to desc nulls first
        ) = 1
    {% endif %}
    {% if extra_features and churnline.has_owner_column() %}
        union all
        select customer_id, 3 as precedence, churnline_owner, null as renewal_on from {{ extra_features }}
        qualify prediction_date = max(prediction_date) over (partition by customer_id)
    {% endif %}
    {% if has_subscriptions %}
        {% if churnline.has_owner_column() %}
            union all
            select customer_id, 4 as precedence, churnline_owner, null as renewal_on from {{ versioned_rows }}
            where version_index = version_count and churnline_owner is not null
            qualify row_number() over (
                partition by customer_id order by ended_on desc, started_on desc, churnline_owner asc
            ) = 1
        {% endif %}

        -- A renewal counts only if the label window holds no later one, which a monthly plan would have.
        union all
        select terms.customer_id, 5 as precedence, null as owner, terms.renewal_on
        from (
            select
                customer_id,
                started_on,
                ended_on,
                coalesce(renewal_on, if(is_end_given, ended_on, null)) as renewal_on,
                (coalesce(renewal_on, ended_on) - term_started_on)::integer as term_days
            from {{ periods }}
            union all
            select
                customer_id,
                started_on,
                ended_on,
                period_ends_on as renewal_on,
                round(interval_months * 30.4)::integer as term_days
            from {{ versioned_rows }}
            where version_index = version_count and period_ends_on is not null
        ) as terms
        inner join {{ dates }} as dates
            on dates.is_live and terms.started_on < dates.prediction_date and terms.ended_on >= dates.prediction_date
        where
            terms.renewal_on >= dates.prediction_date and terms.renewal_on < dates.label_until
            and terms.term_days >= (dates.label_until - terms.renewal_on)::integer
            and terms.term_days > 31
    {% endif %}
)

select
    customer_id,
    min_by(owner, precedence) filter (where owner is not null) as owner,
    min(renewal_on) as renewal_on
from facts
where owner is not null or renewal_on is not null
group by customer_id
