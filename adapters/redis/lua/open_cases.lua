local cases = {}
for position, number in ipairs(redis.call('ZRANGE', prefix .. ':cases', 0, -1)) do
  cases[position] = redis.call('HGET', case_key(number), 'case')
end
-- One string, since a client takes far longer over a thousand.
return table.concat(cases, '\n')
