# For each file of tests, the words that its runner passes to pytest as -k "not a and not b".
usual_path: '(^|/)skip_list_common\.py$'
usual_text: '^skip_dict\b'
format: strings
within: skip_dict
matches: substring
against: keyword
from: {file: $key}
emptied: None
shown_as: absent
