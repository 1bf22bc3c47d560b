-- Counts a one-time code, a try at one, or a mail, against the person, their address and its subject,
-- over the last 24 hours.
-- KEYS {3}:{person} {3}-on:{4} {3}-from:{8}
local tally, subject, try, at, limit = ARGV[3], ARGV[4], ARGV[5], tonumber(ARGV[6]), tonumber(ARGV[7])
local keys, most = {queue(tally), prefix .. ':' .. tally .. '-on:' .. subject, at_address(tally, ARGV[8])}, 0
for _, key in ipairs(keys) do
  redis.call('ZREMRANGEBYSCORE', key, '-inf', at - 24 * 3600)
  most = math.max(most, redis.call('ZCARD', key) + (redis.call('ZSCORE', key, try) and 0 or 1))
end
-- Or one person could use up the share of every reference.
if most > limit then return most end
for _, key in ipairs(keys) do
  redis.call('ZADD', key, at, try)
  redis.call('EXPIRE', key, 24 * 3600)
end
return most
