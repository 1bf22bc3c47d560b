-- The words of the last few messages that a model read, unless they have expired or been erased.
-- KEYS read:{person} unfiled-words
local ids, keys, found = redis.call('LRANGE', queue('read'), 0, -1), {}, {}
for place, id in ipairs(ids) do keys[place] = prefix .. ':words:' .. id end
local again = undeclared(keys)
if again then return again end
for place, id in ipairs(ids) do
  found[#found + 1] = redis.call('GET', keys[place]) or unfiled_words(id)
end
return found
