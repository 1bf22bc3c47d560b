-- Writes a bookmark, and drops some that have expired. Here ARGV[2] is a shelf, not a person.
-- KEYS shelf:{2} shelf-times:{2}
local values, times = prefix .. ':shelf:' .. ARGV[2], prefix .. ':shelf-times:' .. ARGV[2]
local name, value, now, kept = ARGV[3], ARGV[4], tonumber(ARGV[5]), tonumber(ARGV[6])
for _, old in ipairs(redis.call('ZRANGEBYSCORE', times, '-inf', now - kept, 'LIMIT', 0, 100)) do
  redis.call('HDEL', values, old)
  redis.call('ZREM', times, old)
end
redis.call('HSET', values, name, value)
redis.call('ZADD', times, now, name)
redis.call('EXPIRE', values, kept)
redis.call('EXPIRE', times, kept)
return 1
