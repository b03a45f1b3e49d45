{{ config(enabled=churnline.has_scores()) }}

{% set open_contacts = ref('int_churnline__open_contacts') if churnline.has_campaigns() or churnline.reads_launches() %}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% if churnline.has_fail_on_gate() %}
-- depends_on: {{ ref('int_churnline__fail_on_gate') }}
{% endif %}
{% if open_contacts %}
    -- The weight of a saving doubles for every 14 days by which its deadline is earlier, so the order never depends on
    -- the day of the build. A campaign of an earlier release has no expected_saving.
    select
        campaign,
        owner,
        row_number() over (
            partition by owner
            order by
                log2(greatest(coalesce(expected_saving, value_at_risk), 1e-9))
                - (contact_deadline - date '1970-01-01') / 14 desc,
                md5(customer_id) asc
        ) as priority,
        customer_id,
        offer,
        reasons,
        expected_saving,
        contact_deadline,
        attempt_count
    from {{ open_contacts }}
    order by owner, priority
{% else %}
    {{ churnline.select_no_rows() }}
{% endif %}
