-- Counts a try at a proof against the person, their address and the reference, over the last 24 hours.
-- KEYS tries:{person} tries-on:{3} tries-from:{6}
local reference, try, at = ARGV[3], ARGV[4], tonumber(ARGV[5])
local most = 0
for _, key in ipairs({queue('tries'), prefix .. ':tries-on:' .. reference, at_address('tries', ARGV[6])}) do
  redis.call('ZREMRANGEBYSCORE', key, '-inf', at - 24 * 3600)
  redis.call('ZADD', key, at, try)
  redis.call('EXPIRE', key, 24 * 3600)
  most = math.max(most, redis.call('ZCARD', key))
end
return most
