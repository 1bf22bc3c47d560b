-- Starts a conversation afresh: no state, case or count of tries. The log stays.
local number = redis.call('HGET', talk, 'case')
if number then
  redis.call('HSET', case_key(number), 'released_at', ARGV[3])
  redis.call('ZREM', prefix .. ':cases', number)
end
for _, try in ipairs(redis.call('ZRANGE', queue('tries'), 0, -1)) do
  redis.call('ZREM', prefix .. ':tries-on:' .. string.match(try, '^[^\n]*'), try)
end
redis.call('DEL', queue('tries'), queue('recent'))
redis.call('HDEL', talk, 'conversation', 'case')
redis.call('HINCRBY', talk, 'revision', 1)
set_expiry()
return 1
