{% test holds(model, condition) %}
    select * from {{ model }}
    where ({{ condition }}) is not true
{% endtest %}


{# NULL counts as a key value: a NULL cutoff means that no customer is flagged. #}
{% test has_key(model, columns) %}
    select {{ columns | join(', ') }} from {{ model }}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
