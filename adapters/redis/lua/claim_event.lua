-- Counts a try at a case's first event, if it is due, and keeps others off it. Here ARGV[2] is the case's number.
-- KEYS case:{2} case:{2}:events case-events
local number, due_by, lease_ends = ARGV[2], tonumber(ARGV[3]), ARGV[4]
unless_denied(SCRIPTED)
local due = redis.call('ZSCORE', prefix .. ':case-events', number)
if not due or tonumber(due) > due_by then return {} end
redis.call('ZADD', prefix .. ':case-events', lease_ends, number)
return {redis.call('LINDEX', case_key(number) .. ':events', 0), redis.call('HINCRBY', case_key(number), 'event_tries', 1)}
