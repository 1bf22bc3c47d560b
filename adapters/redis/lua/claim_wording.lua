-- Lets one worker at a time write a missing wording, a few times in a row. Here ARGV[2] is its key.
-- KEYS wordings wording-tries:{2} wording-lease:{2}
local key, lease, most, rest = ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]
local tries = prefix .. ':wording-tries:' .. key
if redis.call('HEXISTS', prefix .. ':wordings', key) == 1
    or tonumber(redis.call('GET', tries) or 0) >= most
    or not redis.call('SET', prefix .. ':wording-lease:' .. key, 1, 'NX', 'EX', lease) then
  return 0
end
redis.call('INCR', tries)
redis.call('EXPIRE', tries, rest)
return 1
