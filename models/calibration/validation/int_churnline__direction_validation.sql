{{ config(enabled=churnline.prices_cutoffs() and not churnline.has_features()) }}

with statistics as (
    select * from {{ ref('int_churnline__score_statistics') }}
)

select
    case
        when auc < 0.5 - 3.5 * auc_error and (bins > 2 or live_rows > 0)
            then {{ churnline.build_error_expression(
                'Input scores, column "{}": customers with {} scores churn less (AUC {:.2f}). {} Otherwise, check
                that the label identifies churners, and see churned_value.',
                churnline.quote_literal(churnline.get_setting('score_column')),
                "'lower'" if churnline.is_setting_true('higher_is_safer') else "'higher'", 'auc',
                "'If these are risk scores, remove higher_is_safer.'" if churnline.is_setting_true('higher_is_safer')
                else "'If these are retention scores, such as a health score, set higher_is_safer.'"
            ) }}
        else auc
    end as auc
from statistics
