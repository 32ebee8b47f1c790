# cuML's expected failures in the test suites of scikit-learn, UMAP and HDBSCAN.
usual_path: '(^|/)xfail-list\.yaml$'
usual_text: '^[ -]*tests:\s*(#.*\s*)*- *[\x22\x27]?\w+(\.\w+)*(?<!\.py)::'
format: data
items: '[].tests[]'
against: module::name
expect: xfail
reason: reason
from: {requires: condition, strict: strict, expect: run}
statuses: {'true': xfail, 'false': skip}
shown_as: xfail
