-- Moves the head of a queue to the conversation's case, opening one if there is none.
local kind, head, number, case, parked = ARGV[3], ARGV[4], ARGV[5], ARGV[6], ARGV[7]
if redis.call('LINDEX', queue(kind), 0) ~= head then return 0 end
local open = redis.call('HGET', talk, 'case')
if not open then save_case(number, case) end
redis.call('RPUSH', case_key(open or number) .. ':parked', parked)
redis.call('HINCRBY', talk, 'revision', 1)
move_on(kind)
set_expiry()
return 1
