{{ config(
    enabled=churnline.has_campaigns(),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('campaigns') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('campaigns', ['churnline_campaign', 'customer_id'],
            'Keep one row per campaign and customer, and one copy of each launched file.') }}"),
    ],
) }}

{% set profile = ref('stg_churnline__campaigns_profile') %}
{% set default_campaigns = ref('demo_churnline__campaigns') if churnline.is_demo()
    else churnline.select_no_launches() %}
{% set launches = ref('stg_churnline__launches') if churnline.reads_launches() %}

{% set input = churnline.open_profiled_input('campaigns', profile, default=default_campaigns) %}
{% set id = churnline.get_field(input, 'id') %}
{% set date = churnline.get_field(input, 'date') %}
{% set arm = churnline.get_field(input, 'arm') %}
{% set label = churnline.get_field(input, 'label') %}
{% set value = churnline.get_field(input, 'value') %}
{% set stratum = churnline.get_field(input, 'stratum') %}
{% set launch_columns = {} %}
{% for name in churnline.list_launch_columns() %}
    {% do launch_columns.update({name: churnline.get_field(input, name)}) %}
{% endfor %}
{% set is_launched = launch_columns.model_id.exists %}
{% set numeric_columns = ['probability', 'contact_cost', 'incentive_cost', 'holdout_share', 'expected_saving'] %}

with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

typed as (
    select
        *,
        row_number() over () as row_id,
        {{ churnline.read_id(id) if id.exists else "'row ' || row_id" }} as customer_id,
        {{ churnline.read_date(date) }} as prediction_date,
        {{ churnline.read_category(arm) }} as arm,
        {{ churnline.read_label(label) }} as is_churned,
        {{ churnline.read_number(value) }} as customer_value,
        {% for name in numeric_columns %}
            {{ churnline.read_number(launch_columns[name]) }} as {{ name }},
        {% endfor %}
    from {{ input.sql }}
),

given as (
    select
        customer_id,
        prediction_date,
        is_churned,
        row_id as churnline_row_id,
        coalesce({{ churnline.read_text(launch_columns.campaign) }}, 'trial') as churnline_campaign,
        {{ churnline.read_text(launch_columns.scenario) }} as churnline_scenario,
        {{ churnline.read_text(launch_columns.list_scenario) }} as churnline_list_scenario,
        {{ churnline.read_text(churnline.get_field(input, 'run_id')) }} as churnline_run_id,
        {{ churnline.read_text(launch_columns.reasons) }} as churnline_reasons,
        {{ churnline.read_text(launch_columns.owner) }} as churnline_owner,
        {{ churnline.read_date(launch_columns.contact_deadline) }} as churnline_contact_deadline,
        arm as churnline_arm,
        {{ churnline.read_text(launch_columns.model_id) }} is not null as churnline_is_launched,
        -- A launch samples its holdout from the whole list, so it has a single stratum.
        coalesce(if(churnline_is_launched, null, {{ churnline.read_category(stratum) }}), '') as churnline_stratum,
        lower(arm) in ('holdout', lower(trim(settings.control_arm))) as churnline_is_control,
        customer_value as churnline_value,
        {% for name in numeric_columns %}
            typed.{{ name }} as churnline_{{ name }},
        {% endfor %}
        coalesce({{ churnline.read_date(launch_columns.label_from) }}, prediction_date + settings.gap_days + 1)
            as churnline_label_from,
        coalesce({{ churnline.read_date(launch_columns.label_until) }}, churnline_label_from + settings.label_days)
            as churnline_label_until,
        {% for feature in churnline.read_features(input) %}
            {{ feature.sql }} as {{ feature.name }},
        {% endfor %}
        case
            {{ churnline.when_no_id(id) }}
            {{ churnline.when_not_a_time(date, 'prediction_date') }}
            {{ churnline.when_not_a_label(label) }}
            {{ churnline.when_not_a_number(value, 'customer_value') }}
            {% for name in numeric_columns %}
                {{ churnline.when_not_a_number(launch_columns[name], 'typed.' ~ name) }}
            {% endfor %}
            when probability not between 0 and 1
                then {{ churnline.build_row_error(
                    launch_columns.probability, 'a share outside 0 to 1', 'Write 30% or 0.3, not 30.'
                ) }}
            when arm is null then {{ churnline.build_row_error(arm, 'no arm', 'Set the arm on every row.') }}
            when not churnline_is_control and regexp_matches(lower(arm), 'unreach|^(not|never).?reach|^no.?answer')
                then {{ churnline.build_row_error(
                    arm, 'an arm that records who was reached',
                    'Keep each customer in their assigned arm, and give the call log as the input contacts.'
                ) }}
            when not {{ is_launched }} and not bool_or(churnline_is_control) over ()
                then {{ churnline.build_row_error(
                    arm, 'a treated arm, and no row in the control arm',
                    'Set control_arm to the untreated arm. An exported contact list has none: use the launched file.'
                ) }}
        end as churnline_problem
    from typed
    cross join settings
),

combined as (
    select * from given
    {% if launches %}
        -- A launch that is also in the input may have been given labels there.
        union all by name
        select * from {{ launches }}
        where churnline_campaign not in (select given.churnline_campaign from given where given.churnline_is_launched)
    {% endif %}
)

select
    * replace (row_number() over (order by churnline_row_id, churnline_campaign, customer_id) as churnline_row_id),
    -- With a short cooldown_days, a customer is contacted again in an open label window. That is not a new
    -- random assignment, so it is not measured as one.
    churnline_is_launched and coalesce(prediction_date < max(churnline_label_until) over (
        partition by customer_id, churnline_is_launched
        order by prediction_date, churnline_run_id nulls first, churnline_campaign
        rows between unbounded preceding and 1 preceding
    ), false) as churnline_is_repeat
from combined
order by combined.churnline_row_id, churnline_campaign, customer_id
