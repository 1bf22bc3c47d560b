-- Closes the conversation's case. A turn that is under way is refused, and runs again without it.
local number, at = ARGV[3], ARGV[4]
if redis.call('HGET', talk, 'case') ~= number then return 0 end
redis.call('HSET', case_key(number), 'released_at', at)
redis.call('ZREM', prefix .. ':cases', number)
redis.call('HDEL', talk, 'case')
redis.call('HINCRBY', talk, 'revision', 1)
set_expiry()
return 1
