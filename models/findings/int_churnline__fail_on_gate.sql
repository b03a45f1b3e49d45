{{ config(enabled=churnline.is_evaluation_enabled() and churnline.has_fail_on_gate()) }}

select
    if(count(*) = 0, 'passed', {{ churnline.build_error_expression(
        'Setting fail_on stops this build on {}. {}',
        "string_agg(distinct finding, ', ' order by finding)", 'arg_min(message, (finding, subject))'
    ) }}) as gate_status
from {{ ref('churnline__findings') }}
cross join {{ ref('stg_churnline__settings') }}
where list_contains(fail_on, finding) or list_contains(fail_on, severity)
