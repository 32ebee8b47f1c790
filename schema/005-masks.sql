-- What was masked in each run, so that the report's trend shows what was true then.

-- The bytes of src/model/history/mask_list.h. Runs share them, as they do their sets of digests.
ALTER TABLE run ADD COLUMN mask_list INTEGER REFERENCES entry_set;
-- JSON: its tests, and those that were masked, masked yet passing, and skipped or xfailed, before `gc` trimmed it.
ALTER TABLE run ADD COLUMN before_trim TEXT;
