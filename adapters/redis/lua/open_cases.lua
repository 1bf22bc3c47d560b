-- Those that are still open, of the cases whose numbers are ARGV[3] and on.
-- KEYS cases
local cases = {}
for place = 3, #ARGV do
  if redis.call('ZSCORE', prefix .. ':cases', ARGV[place]) then
    cases[#cases + 1] = redis.call('HGET', case_key(ARGV[place]), 'case')
  end
end
-- One string, since a client takes far longer over a thousand.
return table.concat(cases, '\n')
