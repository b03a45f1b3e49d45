{# Parsing of a call log. #}

{# The usual names of each column of the input contacts. An outcome precedes a status, which may be that of a task. #}
{% macro get_contact_column_names() -%}
    {{ return({
        'campaign': ['campaign', 'campaign_name'],
        'id': [churnline.get_setting('customer_id_column'), 'customer_id', 'account_id'],
        'time': ['contacted_at', 'called_at', 'call_date', 'activity_date', 'date', 'timestamp'],
        'status': ['call_outcome', 'call_result', 'call_disposition', 'disposition', 'outcome', 'status'],
        'task_status': ['status'],
    }) }}
{%- endmacro %}


{# `reached`, `unreachable`, `planned` for a call that was not made yet, or NULL. #}
{% macro read_contact_status(column) -%}
    {%- set keyword = churnline.read_keyword(column) -%}
    case
        {%- for status, pattern in {
            'reached': '(reached|connected|answered|spoke).*|conversation|meetingbooked|yes|true|1',
            'unreachable': 'unreachable|unreached|notreached|noanswer|unanswered|notconnected|noresponse|noreply|busy'
                ~ '|(left)?(live)?(voicemail|message)(left)?|wrongnumber|badnumber|bounced|failed|no|false|0',
            'planned': 'scheduled|planned|notstarted|queued|cancell?ed',
        }.items() %}
        when {{ churnline.matches_regex(keyword, pattern) }} then '{{ status }}'
        {%- endfor %}
    end
{%- endmacro %}
