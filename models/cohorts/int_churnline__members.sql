{{ config(materialized='view', enabled=churnline.has_dates()) }}

select * from {{ ref({
    'subscriptions': 'int_churnline__subscription_members',
    'events': 'int_churnline__event_members',
}.get(churnline.get_input_mode(), 'int_churnline__panel_members')) }}
