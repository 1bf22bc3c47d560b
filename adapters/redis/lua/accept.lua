-- Adds a message to its inbox, unless it has been there before.
-- KEYS conversation:{person} inbox:{person} outbox:{person} work:inbox:{lane} seen:{3}
local id, message, seen = ARGV[3], ARGV[4], ARGV[5]
unless_denied(SCRIPTED)
local is_new = redis.call('SET', prefix .. ':seen:' .. id, 1, 'NX', 'EX', 7 * 24 * 3600)
if is_new then redis.call('RPUSH', queue('inbox'), message) end
-- Its writer's screen did not show the question that has gone out, so it is no answer to that.
if is_new and seen and seen ~= (redis.call('HGET', talk, 'shown') or seen) then
  redis.call('HSET', talk, 'early', redis.call('LLEN', queue('inbox')))
end
-- For a repeat too, since the first delivery may have failed just here.
issue_ticket('inbox')
set_expiry()
return is_new and 1 or 0
