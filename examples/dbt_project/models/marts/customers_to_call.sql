{{ config(enabled=var('use_case', 'quarterly') == 'quarterly') }}

select list.rank, customers.customer, customers.plan, list.probability, list.expected_saving
from {{ ref('churnline', 'churnline__contact_list') }} as list
inner join {{ ref('customers') }} as customers on list.customer_id = customers.customer
where list.scenario = 'call' and list.arm = 'contact'
