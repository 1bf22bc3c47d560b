-- Adds a message to its inbox, unless it has been there before.
local id, message = ARGV[3], ARGV[4]
if not redis.call('SET', prefix .. ':seen:' .. id, 1, 'NX', 'EX', 7 * 24 * 3600) then return 0 end
redis.call('RPUSH', queue('inbox'), message)
issue_ticket('inbox')
set_expiry()
return 1
