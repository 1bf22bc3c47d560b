-- Starts a conversation afresh: no state, or count of tries. The log stays.
-- KEYS conversation:{person} inbox:{person} outbox:{person} recent:{person} read:{person} waiting:{person}
-- KEYS tries:{person} codes:{person} code-tries:{person} mails:{person}
local keys, tries = {}, {}
for _, tally in ipairs({'tries', 'codes', 'code-tries', 'mails'}) do
  for _, try in ipairs(redis.call('ZRANGE', queue(tally), 0, -1)) do
    keys[#keys + 1], tries[#tries + 1] = prefix .. ':' .. tally .. '-on:' .. string.match(try, '^[^\n]*'), try
  end
end
local again = undeclared(keys)
if again then return again end
for place, key in ipairs(keys) do redis.call('ZREM', key, tries[place]) end
redis.call('DEL', queue('tries'), queue('codes'), queue('code-tries'), queue('mails'))
redis.call('DEL', queue('recent'), queue('read'), queue('waiting'))
redis.call('HDEL', talk, 'conversation', 'linked')
redis.call('HINCRBY', talk, 'revision', 1)
set_expiry()
return 1
