-- Counts a try at the head of a queue, and returns that with all that a turn needs.
-- KEYS conversation:{person} {3}:{person} work:{3}:{lane} read:{person} paused probe
local kind, ticket, worker = ARGV[3], ARGV[4], ARGV[5]
unless_denied(SCRIPTED)
-- A turn that cannot be committed would use up the message's tries, and the model's tokens.
if kind == 'inbox' then unless_full() end
local stored = redis.call('HMGET', talk, 'revision', 'conversation', 'case', 'shown', 'early')
local again = stored[3] and undeclared({case_key(stored[3])})
if again then return again end
if not holds(kind, ticket, worker) then return {} end
local head = redis.call('LINDEX', queue(kind), 0)
if not head then
  move_on(kind)
  return {}
end
return {
  head,
  redis.call('HINCRBY', talk, kind .. '_tries', 1),
  stored[1] or '0',
  stored[2] or '',
  stored[3] and redis.call('HGET', case_key(stored[3]), 'case') or '',
  stored[5] == '0' and stored[4] or '',
  redis.call('EXISTS', prefix .. ':paused'),
  kind == 'inbox' and redis.call('LRANGE', queue('read'), 0, -1) or {},
}
