-- Takes a card off the desk's list, unless it has changed again meanwhile. Here ARGV[2] is its subject.
-- KEYS {2} desk-due
if (redis.call('HGET', prefix .. ':' .. ARGV[2], 'changes') or '') ~= ARGV[3] then return 0 end
return redis.call('ZREM', prefix .. ':desk-due', ARGV[2])
