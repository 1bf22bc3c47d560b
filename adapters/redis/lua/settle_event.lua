-- Puts a case's first event off, or takes it out, unless a later try has begun. Here ARGV[2] is the case's number.
-- KEYS case:{2} case:{2}:events case-events case-events-lost probe
local number, sequence, tries, how, at, losses_kept = ARGV[2], tonumber(ARGV[3]), ARGV[4], ARGV[5], ARGV[6], ARGV[7]
local events, due, lost = case_key(number) .. ':events', prefix .. ':case-events', prefix .. ':case-events-lost'
unless_denied(SCRIPTED)
even_if_full()
local first = redis.call('LINDEX', events, 0)
if not first or cjson.decode(first).sequence ~= sequence
    or redis.call('HGET', case_key(number), 'event_tries') ~= tries then
  return 0
end
if how == 'put_off' then return redis.call('ZADD', due, at, number) and 1 end

redis.call('LPOP', events)
redis.call('HDEL', case_key(number), 'event_tries')
local following = redis.call('LINDEX', events, 0)
if following then redis.call('ZADD', due, cjson.decode(following).due, number) else redis.call('ZREM', due, number) end
if how == 'lost' then
  redis.call('HINCRBY', lost, 'events', 1)
  redis.call('HSET', lost, 'at', at, 'case', number)
  redis.call('EXPIRE', lost, losses_kept)
end
return 1
