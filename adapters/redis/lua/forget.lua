-- Starts a conversation afresh: no state, or count of tries. The log stays.
for _, tally in ipairs({'tries', 'codes', 'code-tries', 'mails'}) do
  for _, try in ipairs(redis.call('ZRANGE', queue(tally), 0, -1)) do
    redis.call('ZREM', prefix .. ':' .. tally .. '-on:' .. string.match(try, '^[^\n]*'), try)
  end
  redis.call('DEL', queue(tally))
end
redis.call('DEL', queue('recent'), queue('read'), queue('waiting'))
redis.call('HDEL', talk, 'conversation', 'linked')
redis.call('HINCRBY', talk, 'revision', 1)
set_expiry()
return 1
