{{ config(enabled=churnline.get_history_finding_groups().skipped_row) }}

{% set staged_inputs = {} %}
{% for name in churnline.list_history_inputs() if churnline.has_input(name) %}
    {% do staged_inputs.update({name: ref('stg_churnline__' ~ name)}) %}
{% endfor %}

with profiles as (
    select * from {{ ref('stg_churnline__input_profiles') }}
),

staged_counts as (
    select null::string as input, null::bigint as staged_rows
    {% for name, relation in staged_inputs.items() %}
        union all
        select '{{ name }}' as input, count(*) as staged_rows from {{ relation }}
        where {{ churnline.get_setting('skip_bad_rows') | float > 0 }}
    {% endfor %}
)

select {{ churnline.select_finding(
    'bad_rows_skipped', 'input', bad_rows='input_rows - staged_rows', given_rows='input_rows'
) }}
from profiles
inner join staged_counts using (input)
where position = 1 and staged_rows < input_rows
