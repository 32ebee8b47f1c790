# cuML's expected failures in the test suites of scikit-learn, UMAP and HDBSCAN.
usual_path: '(^|/)xfail-list\.yaml$'
format: data
items: '[].tests[]'
against: module::name
expect: xfail
reason: reason
from: {requires: condition, strict: strict, expect: run}
statuses: {'true': xfail, 'false': skip}
shown_as: xfail
