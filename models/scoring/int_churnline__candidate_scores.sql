{{ config(materialized='view', enabled=churnline.fits_model()) }}

select fit.algorithm, fit.resampling, fit.is_chosen, fit.score, folds.*
from {{ ref('int_churnline__fit') }} as fit
inner join {{ ref('int_churnline__folds') }} as folds on fit.row_id = folds.row_id
where fit.kind = 'fold_score'
